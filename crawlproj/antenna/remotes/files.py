"""Read another antenna's file, in whichever of the three formats it is."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from crawlproj.antenna.formats.exchange import BadExchangeFileError, unpack
from crawlproj.antenna.formats.hinadi import HinaEntry, read_hinadi
from crawlproj.antenna.formats.hinatxt import parse_hinatxt
from crawlproj.antenna.formats.lirs import parse_lirs
from crawlproj.web import whatwg
from crawlproj.web.decoding import decode

FRESH_FOR = timedelta(hours=6)
_FRESH_AT_MOST = timedelta(hours=24)
# Antennas write "unknown" as 1970, and a year near 9999 overflows when hours are added.
_USABLE_YEARS = range(1980, 9000)

# The first marker decides the format, since a title further down may quote another format.
_SIGN = re.compile(
    r"(?:^|(?<=\r))[ \t]*+(?:(?P<di>HINA/\d)|(?P<lirs>LIRS,)|(?P<url>URL[ \t]*+:))"
    r"|(?P<txt><!--\s*+HINA_)",
    re.IGNORECASE | re.MULTILINE,
)


def read_remote_file(
    data: bytes, *, file_time: datetime, zone: ZoneInfo, maker: str = ""
) -> list[HinaEntry]:
    """The entries that have a time. `zone` and `maker` are for a hina.txt, which names neither.

    Raises BadExchangeFileError for anything else, so that it never replaces a saved copy.
    """
    return [
        _with_freshness(entry, file_time)
        for entry in _entries(unpack(data), zone, maker)
        if entry.url and _usable(entry.last_modified)
    ]


def _entries(data: bytes, zone: ZoneInfo, maker: str) -> Iterable[HinaEntry]:
    text = _text(data)
    if not text.strip():
        raise BadExchangeFileError("the file is empty")
    sign = _SIGN.search(text)
    kind = sign.lastgroup if sign else None
    if kind == "txt":
        return (replace(entry, authorized_url=maker) for entry in parse_hinatxt(text, zone))
    if text.lstrip().startswith("<"):
        raise BadExchangeFileError("this is a web page, not hina.di, hina.txt or LIRS")
    if kind == "lirs":
        return parse_lirs(text)
    entries = read_hinadi(data) if kind else []
    # Without the first line, a mere "URL:" is too little to go by.
    if kind == "di" or any(entry.last_modified or entry.method for entry in entries):
        return entries
    raise BadExchangeFileError("the file is not hina.di, hina.txt or LIRS")


def _text(data: bytes) -> str:
    """A few short titles are too little to guess from, so the formats' own EUC-JP comes first."""
    text, encoding = decode(data, "text/plain; charset=EUC-JP")
    if encoding.startswith(("UTF", "ISO-2022", "EUC-JP")):
        return text
    as_specified = whatwg.decode(data, "EUC-JP")
    return text if "\ufffd" in as_specified else as_specified


def _with_freshness(entry: HinaEntry, file_time: datetime) -> HinaEntry:
    detected = _usable(entry.last_modified_detected) or _usable(entry.date) or file_time
    return replace(
        entry,
        last_modified_detected=detected,
        expires=min(entry.expires or detected + FRESH_FOR, detected + _FRESH_AT_MOST),
        first_modified_detected=_usable(entry.first_modified_detected),
    )


def _usable(time: datetime | None) -> datetime | None:
    return time if time and time.year in _USABLE_YEARS else None
