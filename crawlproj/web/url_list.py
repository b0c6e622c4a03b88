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
_COMMENT = re.compile(r"\s#.*")
_FENCE = re.compile(r"```\w*")  # around a list that was copied from Markdown
_BULLETS = "-*・"
_MOST_LINES_IN_ROW = 1000
# A BOM turns up inside a file that was joined from two; Ctrl-Z ends an MS-DOS file.
_STRAY_MARKS = str.maketrans("", "", "\ufeff\x1a")
_HEADING = re.compile(r"urls?|uri|address|links?|アドレス|リンク", re.IGNORECASE)


class ListedUrl(NamedTuple):
    url: str
    line: int
    label: str
    """The line's other words or cells."""


class BadLine(NamedTuple):
    line: int
    cause: str


def read_url_list(path: Path) -> list[ListedUrl]:
    listed, bad = parse_url_list(read_input(path).text)
    if bad:
        raise InputError(f"{path}:{bad[0].line}: {bad[0].cause}")
    if not listed:
        raise InputError(f"{path} holds no URL")
    return listed


def parse_url_list(text: str) -> tuple[list[ListedUrl], list[BadLine]]:
    lines = [line.strip() for line in text.translate(_STRAY_MARKS).splitlines()]
    lines = ["" if line.startswith("#") or _FENCE.fullmatch(line) else line for line in lines]
    skipped, delimiter = _table_header(lines)
    listed: list[ListedUrl] = []
    bad: list[BadLine] = []
    for number, row in _rows(lines, skipped, delimiter):
        try:
            urls, label = _urls_and_label(row, delimiter)
            listed.extend(ListedUrl(parse_typed(url), number, label) for url in urls)
        except MalformedUrlError as error:
            bad.append(BadLine(number, str(error)))
    return listed, bad


def _rows(lines: list[str], start: int, delimiter: str | None) -> Iterator[tuple[int, str]]:
    while start < len(lines):
        end = _row_end(lines, start, delimiter) if delimiter else start + 1
        if row := " ".join(lines[start:end]):
            yield start + 1, row
        start = end


def _row_end(lines: list[str], start: int, delimiter: str) -> int:
    """A quoted cell may hold line breaks, but a stray quote must not swallow the rows below."""
    mark = re.escape(delimiter)
    if lines[start].count('"') % 2 and re.search(rf'(?:^|{mark})"(?:[^"]|"")*+$', lines[start]):
        for index in range(start + 1, min(start + _MOST_LINES_IN_ROW, len(lines))):
            if lines[index].count('"') % 2:
                closes = re.match(rf'(?:[^"]|"")*+" *(?:{mark}|$)', lines[index])
                return index + 1 if closes else start + 1
    return start + 1


def _urls_and_label(row: str, delimiter: str | None) -> tuple[list[str], str]:
    cells = _cells(_COMMENT.sub("", row), delimiter)
    if delimiter and not _urls_among(cells):
        cells = _cells(row, delimiter)  # "Diary #2" in a column before the URL
    urls = _urls_among(cells)
    if cells and not urls:
        raise MalformedUrlError("not an http(s) URL; start a comment with #")
    unwanted = {*urls, *_BULLETS}
    return urls, " ".join(cell for cell in cells if cell not in unwanted)


def _urls_among(cells: list[str]) -> list[str]:
    urls = [cell for cell in cells if _HAS_SCHEME.match(cell)]
    return urls or [cell for cell in cells if _LOOKS_LIKE_HOST.match(cell)][:1]


def _table_header(lines: list[str]) -> tuple[int, str | None]:
    """How many lines come before a table's rows, and its delimiter. (0, None) for a plain list."""
    for number, line in enumerate((_COMMENT.sub("", line) for line in lines), 1):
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
        try:
            cells = next(csv.reader([line], delimiter=delimiter), [])
        except csv.Error:  # a cell beyond the csv module's limit
            cells = line.split(delimiter)
    return [cell.strip() for cell in cells if cell.strip()]
