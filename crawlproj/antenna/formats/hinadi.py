"""hina.di (HINA 2.2), the file in which antennas publish their results to each other."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import format_datetime
from functools import lru_cache
from typing import Any

from crawlproj.antenna.formats.eucjp import strict_euc_jp
from crawlproj.antenna.formats.exchange import LINE_END, one_line, unpack
from crawlproj.utils.text import STRAY_MARKS
from crawlproj.utils.times import parse_http_date
from crawlproj.web.decoding import decode, encode

HINA_VERSION = "HINA/2.2beta"

_FIELD = re.compile(r"([-A-Za-z0-9]++)[ \t]*+:(.*)")
_HEADER_BYTES = 4096


@dataclass(frozen=True)
class HinaEntry:
    """One page. Empty text and None are left out of the file."""

    url: str
    date: datetime | None = None
    title: str = ""
    author_name: str = ""
    keyword: str = ""
    last_modified: datetime | None = None
    server: str = ""
    authorized: str = ""
    authorized_url: str = ""
    method: str = ""
    content_type: str = ""
    expires: datetime | None = None
    """Written as both Expire and Expires, since readers differ."""
    last_modified_detected: datetime | None = None
    """The latest successful check."""
    virtual: str = ""
    hina_version: str = ""
    image_width: int | None = None
    image_height: int | None = None
    first_modified_detected: datetime | None = None
    """When the present `last_modified` was first seen."""
    lm_is_fmd: bool = False
    """The page gave only a date, so `first_modified_detected` is the time to show."""
    wdb_title: str = ""
    wdb_author_name: str = ""
    hops: int = 1
    """How many antennas the time has come through. Only hina.txt carries the count."""


def _read_pixels(value: str) -> int | None:
    return int(value) if re.fullmatch(r"[0-9]{1,9}", value) else None


def _read_flag(value: str) -> bool:
    return value == "1"


_Field = tuple[str, str, Callable[[str], object]]

# Name, attribute of Entry and reader, in WDB's order. Of two for one attribute, the later wins.
_FIELDS: tuple[_Field, ...] = (
    ("URL", "url", str),
    ("Date", "date", parse_http_date),
    ("Title", "title", str),
    ("Author-Name", "author_name", str),
    ("Keyword", "keyword", str),
    ("Last-Modified", "last_modified", parse_http_date),
    ("Server", "server", str),
    ("Authorized", "authorized", str),
    ("Authorized-url", "authorized_url", str),
    ("Method", "method", str),
    ("Content-Type", "content_type", str),
    ("Expire", "expires", parse_http_date),
    ("Expires", "expires", parse_http_date),
    ("Last-Modified-Detected", "last_modified_detected", parse_http_date),
    ("Virtual", "virtual", str),
    ("HINA-Version", "hina_version", str),
    ("Image-Width", "image_width", _read_pixels),
    ("Image-Height", "image_height", _read_pixels),
    ("X-First-Modified-Detected", "first_modified_detected", parse_http_date),
    ("X-LM-Is-FMD", "lm_is_fmd", _read_flag),
    ("X-WDB-Title", "wdb_title", str),
    ("X-WDB-Author-Name", "wdb_author_name", str),
)
_READ_FIELDS: tuple[_Field, ...] = (
    ("X-Hatena-Last-Modified", "last_modified", parse_http_date),
    *_FIELDS,
)


def write_hinadi(
    entries: Iterable[HinaEntry], *, agent: str, now: datetime, encoding: str = "EUC-JP"
) -> bytes:
    """A character that `encoding` lacks becomes a near equivalent, or "?"."""
    lines = [
        HINA_VERSION,
        f"User-Agent: {_format(agent)}",
        f"Date: {_format(now)}",
        f"Content-Type: text/plain; charset={encoding}",
        "",
    ]
    for entry in entries:
        for name, attribute, _ in _FIELDS:
            if (value := getattr(entry, attribute)) not in (None, "") and (text := _format(value)):
                lines.append(f"{name}: {text}")
        lines.append("")
    text = "\r\n".join(lines) + "\r\n"
    return strict_euc_jp(text) if encoding == "EUC-JP" else encode(text, encoding, errors="replace")


def read_hinadi(data: bytes) -> list[HinaEntry]:
    """Return every block that has a URL, with or without a time. Other data gives no entries.

    Raises BadExchangeFileError if the data is too large, or is damaged gzip.
    """
    data = unpack(data)
    text = decode(data, _declared_content_type(data)).text
    return [_entry(block) for block in _blocks(text) if block.get("url")]


def _format(value: object) -> str:
    if value is None or value is False:
        return ""
    if isinstance(value, datetime):
        return _http_date(value.astimezone(UTC))
    return "1" if value is True else one_line(str(value))


@lru_cache(maxsize=1024)
def _http_date(instant: datetime) -> str:
    return format_datetime(instant, usegmt=True)


def _declared_content_type(data: bytes) -> str:
    first = next(_blocks(data[:_HEADER_BYTES].decode("ascii", "replace")), {})
    # An entry's Content-Type describes its page, not this file.
    return "text/plain" if "url" in first else first.get("content-type", "text/plain")


def _blocks(text: str) -> Iterator[dict[str, str]]:
    block: dict[str, str] = {}
    in_header = is_indented = False
    for line in LINE_END.split(text.translate(STRAY_MARKS)):
        if not block:
            is_indented = line.startswith((" ", "\t"))
        # Unless the whole block is indented, an indented line continues the one above.
        field = _FIELD.match(line.lstrip() if is_indented else line)
        name = field[1].lower() if field else ""
        empty_line_is_missing = name == "url" and (in_header or "url" in block)
        if empty_line_is_missing or not line.strip():
            if block:
                yield block
            block, in_header = {}, False
        if field:
            block[name] = one_line(field[2])
        elif line.lstrip().upper().startswith("HINA/"):
            in_header = True
    if block:
        yield block


def _entry(block: dict[str, str]) -> HinaEntry:
    values: dict[str, Any] = {}
    for name, attribute, read in _READ_FIELDS:
        if (text := block.get(name.lower())) and (value := read(text)) is not None:
            values[attribute] = value
    return HinaEntry(**values)
