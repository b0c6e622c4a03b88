"""A file of URLs, as an editor or a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from crawlproj.errors import InputError
from crawlproj.files import read_input
from crawlproj.web.urls import MalformedUrlError, parse_typed

_HAS_SCHEME = re.compile(r"""["'<]?https?://""", re.IGNORECASE)
_LOOKS_LIKE_HOST = re.compile(
    r"(?:[^\s/]+@)?(?:[\w-]+(?:\.[\w-]+)+|localhost|[\w-]+:\d+|\[.*\])(?:[:/?#]|$)"
)
_COMMENT = re.compile(r"(?:^|\s)#.*")
_HEADING = re.compile(r"urls?|uri|address|links?|アドレス|リンク", re.IGNORECASE)


class ListedUrl(NamedTuple):
    url: str
    line: int
    label: str
    """The line's other words or cells."""


def read_url_list(path: Path) -> list[ListedUrl]:
    found = list(parse_url_list(read_input(path).text, str(path)))
    if not found:
        raise InputError(f"{path} holds no URL")
    return found


def parse_url_list(text: str, name: str) -> Iterator[ListedUrl]:
    lines = [_COMMENT.sub("", line).strip() for line in text.replace("\x1a", "").splitlines()]
    skipped, delimiter = _table_header(lines)
    rows = enumerate(lines[skipped:], skipped + 1)
    for number, line in rows:
        while delimiter and line.count('"') % 2 and (rest := next(rows, None)):
            line += f" {rest[1]}"  # a cell with a line break
        cells = _cells(line, delimiter)
        urls = [cell for cell in cells if _HAS_SCHEME.match(cell)]
        urls = urls or [cell for cell in cells if _LOOKS_LIKE_HOST.match(cell)][:1]
        if cells and not urls:
            raise InputError(f"{name}:{number}: not an http(s) URL; start a comment with #")
        label = " ".join(cell for cell in cells if cell not in urls and cell not in "-*・")
        try:
            yield from (ListedUrl(parse_typed(url), number, label) for url in urls)
        except MalformedUrlError as error:
            raise InputError(f"{name}:{number}: {error}") from error


def _table_header(lines: list[str]) -> tuple[int, str | None]:
    """How many lines come before a table's rows, and its delimiter. (0, None) for a plain list."""
    for number, line in enumerate(lines, 1):
        if "://" in line:
            break
        delimiter = next((each for each in "\t,;|" if each in line), "\t")
        if any(_HEADING.fullmatch(cell) for cell in _cells(line, delimiter)):
            return number, delimiter
    return 0, None


def _cells(line: str, delimiter: str | None) -> list[str]:
    # A URL may hold a comma, so without a header a comma parts cells only where none could.
    if delimiter is None and (mark := re.search(r'([,;])"?https?://|"([,;])|\t', line)):
        delimiter = None if "?" in line[: mark.start()] and mark[1] else mark[1] or mark[2] or "\t"
    if delimiter is None:
        cells = [word.strip(",;") for word in line.split()]
    else:
        cells = next(csv.reader([line], delimiter=delimiter), [])
    return [cell.strip() for cell in cells if cell.strip()]
