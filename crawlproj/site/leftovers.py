"""Takes an interrupted crawl's items out of the feed that it was appending to.

The resumed crawl yields them all again, and the last of them may be torn.
"""

import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import BinaryIO

from crawlproj.utils.files import unwritable

_FIRST_URL = re.compile(rb'"(https?://[^"\s]+)"|(https?://[^",\s]+)')


def remove_leftovers(feed: Path, feed_format: str, offset: int, own_urls: Container[str]) -> None:
    """Whatever stood before `offset`, or was appended since by another crawl, stays."""
    try:
        with feed.open("r+b") as file:
            file.seek(offset)
            # Nothing else can have appended to these, since that is refused.
            records = () if feed_format in ("json", "xml") else _records(file, feed_format == "csv")
            others = [record for record in records if _url_of(record) not in own_urls]
            file.seek(offset)
            file.writelines(others)
            file.truncate()
    except OSError as error:
        raise unwritable(feed, error) from error


def _records(file: BinaryIO, quotes_span_lines: bool) -> Iterator[bytes]:
    """The whole ones."""
    lines: list[bytes] = []
    quotes = 0
    for line in file:
        lines.append(line)
        quotes += line.count(b'"') if quotes_span_lines else 0
        if line.endswith(b"\n") and quotes % 2 == 0:
            yield b"".join(lines)
            lines = []


def _url_of(record: bytes) -> str:
    found = _FIRST_URL.search(record)
    return (found[1] or found[2]).decode(errors="replace") if found else ""
