"""LIRS 2.1, the comma-separated exchange file."""

import gzip
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.check import Check
from crawlproj.antenna.config.model import without_login
from crawlproj.antenna.formats.eucjp import strict_euc_jp
from crawlproj.antenna.formats.exchange import LINE_END, one_line
from crawlproj.antenna.formats.hinadi import HinaEntry
from crawlproj.antenna.formats.labels import author_of, title_of
from crawlproj.utils.text import STRAY_MARKS
from crawlproj.web.urls import is_http

_FIELD = re.compile(r"((?:[^\\,]|\\.?)*+)(?:,|\Z)")
_ESCAPE = re.compile(r"\\([\\,])")
_SECONDS = re.compile(r"[0-9]{1,11}")


def write_lirs(checks: Sequence[Check], antenna_url: str, zone: ZoneInfo) -> bytes:
    lines = (_line(check, antenna_url, zone) for check in checks if is_http(check.target.url))
    return gzip.compress(b"".join(lines), mtime=0)


def parse_lirs(text: str) -> Iterator[HinaEntry]:
    for line in LINE_END.split(text.translate(STRAY_MARKS)):
        if not line.lstrip().startswith("LIRS,"):
            continue
        fields = [one_line(_ESCAPE.sub(r"\1", field)) for field in _FIELD.findall(line)]
        values = ["" if field == "0" else field for field in fields] + [""] * 8
        _, modified, detected, _, _, url, title, author, source = values[:9]
        if _SECONDS.fullmatch(modified) and _SECONDS.fullmatch(detected) and is_http(url):
            yield HinaEntry(
                url=url,
                title=title,
                author_name=author,
                last_modified=datetime.fromtimestamp(int(modified), UTC),
                last_modified_detected=datetime.fromtimestamp(int(detected), UTC),
                authorized_url=source,
            )


def _line(check: Check, antenna_url: str, zone: ZoneInfo) -> bytes:
    record = check.record
    # A zero in place of a time is how LIRS tells of a failed check.
    times = (None, None) if check.error else (record.last_modified, record.detected)
    offset = (record.last_modified or check.at).astimezone(zone).utcoffset() or timedelta()
    fields = (
        "LIRS",
        *(int(time.timestamp()) if time else 0 for time in times),
        int(offset.total_seconds()),
        record.size or 0,
        check.target.public_url,
        title_of(check),
        author_of(check),
        without_login(antenna_url if record.source is None else record.authorized_url),
    )
    return b"".join(_field(str(field)) + b"," for field in fields) + b"\n"


def _field(value: str) -> bytes:
    # Escaped after encoding, which turns a yen sign into a backslash.
    data = strict_euc_jp(one_line(value) or "0")
    return data.replace(b"\\", b"\\\\").replace(b",", b"\\,")
