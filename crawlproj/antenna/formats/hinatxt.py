"""hina.txt, Asahina Antenna's older exchange file: one line of HTML for each page."""

import html
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.check import Check
from crawlproj.antenna.formats.asahina import NO_QUERY_COMMENT, link_of, status_comment, time_query
from crawlproj.antenna.formats.eucjp import strict_euc_jp
from crawlproj.antenna.formats.exchange import LINE_END, one_line
from crawlproj.antenna.formats.hinadi import HinaEntry
from crawlproj.antenna.formats.labels import title_of
from crawlproj.antenna.markup import strip_markup

_OK = re.compile(
    r"<!--\s*+HINA_OK\s++(\d{4})/(\d\d?)/(\d\d?)\s++(\d\d?):(\d\d)(?::\d\d)?\s*+(?:\[(\d{1,6})\])?",
    re.IGNORECASE | re.ASCII,
)
_ANCHOR = re.compile(r"<a\s([^<>]*+)>", re.IGNORECASE)
_HREF = re.compile(r"""\bhref\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""", re.IGNORECASE)
_ANCHOR_END = re.compile(r"</a\s*+>", re.IGNORECASE)
_TIME_QUERY = re.compile(r"\?[0-9]{8}\Z")


def write_hinatxt(checks: Sequence[Check], zone: ZoneInfo) -> bytes:
    lines = []
    for check in checks:
        time = None if check.error else check.record.last_modified
        if link := link_of(check, time, zone):
            # Other antennas compare the URL as it stands, so an ordinary "&" is left bare.
            href = link.replace("&amp;", "&amp;amp;")
            title = html.escape(title_of(check) or check.target.public_url, quote=False)
            lines.append(
                f'{status_comment(check, time, zone)}<a href="{href}">{one_line(title)}</a>\n'
            )
    return strict_euc_jp("".join(lines), references=True)


def parse_hinatxt(text: str, zone: ZoneInfo) -> Iterator[HinaEntry]:
    for line in LINE_END.split(text):
        status = _OK.search(line)
        anchor = status and _ANCHOR.search(line, status.end())
        href = anchor and _HREF.search(anchor[1])
        if not (status and anchor and href):
            continue
        year, month, day, hour, minute = map(int, status.groups()[:5])
        try:
            time = datetime(year, month, day, hour, minute, tzinfo=zone).astimezone(UTC)
        except (ValueError, OverflowError):
            continue
        url = one_line(href[1] or href[2] or href[3] or "").replace("&amp;", "&")
        title, *after = _ANCHOR_END.split(line[anchor.end() :], maxsplit=1)
        yield HinaEntry(
            url=url if NO_QUERY_COMMENT in line else _without_query(url, time_query(time, zone)),
            title=one_line(strip_markup(title)),
            author_name=one_line(strip_markup("".join(after))),
            last_modified=time,
            hops=int(status[6] or 0) + 1,
        )


def _without_query(url: str, query: str) -> str:
    address, mark, fragment = url.partition("#")
    if address.endswith(f"&{query}") and "?" in address:
        return address.removesuffix(f"&{query}") + mark + fragment
    return _TIME_QUERY.sub("", address) + mark + _TIME_QUERY.sub("", fragment)
