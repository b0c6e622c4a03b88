"""Joins a table's rows and a list's definitions, so that a value stays with its label."""

from dataclasses import replace

from crawlproj.antenna.content import words
from crawlproj.antenna.content.line import Line
from crawlproj.antenna.content.model import Reason
from crawlproj.antenna.content.pages.elements import Element
from crawlproj.antenna.content.pages.marks import COUNT
from crawlproj.documents.masks.clocks import MASK

_LONGEST_LABEL = 60
_FEWEST_BOARD_COLUMNS = 3


def is_label(lines: list[Line]) -> bool:
    return len(lines) == 1 and len(lines[0].text) <= _LONGEST_LABEL


def joined(parts: list[Line], place: str) -> Line:
    return Line(
        " | ".join(part.text for part in parts),
        " | ".join(part.compared for part in parts),
        place,
        next((part.masked for part in parts if part.masked), None),
        tuple(target for part in parts for target in part.targets),
        has_link=any(part.has_link for part in parts),
        is_own=any(part.is_own for part in parts),
        is_record=True,
    )


def row_lines(cells: list[list[Line]], headings: list[str], place: str) -> list[Line] | None:
    """None for a row that only lays the page out."""
    if len(headings) == len(cells) >= _FEWEST_BOARD_COLUMNS:
        _mask_counter_columns(cells, headings)
    if all(len(cell) <= 1 for cell in cells):
        return [joined([cell[0] if cell else Line("", "") for cell in cells], place)]
    if not is_label(cells[0]):
        return None
    lines = []
    for column, cell in enumerate(cells[1:]):
        for line in cell:
            lines.append(row := joined([cells[0][0], line], line.place))
            # A value that moves to another column is a change.
            row.compared += " |" * column
            row.rank = line.rank
    return lines


def spans(cells: list[Element]) -> tuple[str, ...]:
    """They decide which columns and rows a value stands in."""
    return tuple(
        f"cell {number} spans {span} {unit}"
        for number, cell in enumerate(cells, 1)
        for name, unit in (("colspan", "columns"), ("rowspan", "rows"))
        if (span := cell.get(name).strip()) not in ("", "1")
    )


def _mask_counter_columns(cells: list[list[Line]], headings: list[str]) -> None:
    """A board counts the views of each entry. A table of results has no entries to open."""
    has_entry = any(line.has_link for cell in cells for line in cell)
    if not has_entry and words.STATISTIC.search(" ".join(headings)):
        return
    is_board = has_entry and any(map(words.BOARD_COLUMN.fullmatch, headings))
    for heading, cell in zip(headings, cells, strict=True):
        counts = words.VIEWS.fullmatch(heading) or (is_board and words.HITS.fullmatch(heading))
        if counts and len(cell) == 1 and COUNT.fullmatch(cell[0].text.lower()):
            cell[0] = replace(cell[0], compared=MASK, masked=Reason.COUNTER)
