"""Groups blocks into what a reader sees: paragraphs, and tables of data."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawlproj.documents.outline import HtmlBlock
from crawlproj.maintext.places import Place, Places

# Past these a cell is a column of the page's layout, unless the table has header cells.
_LONGEST_CELL = 400
_MOST_BLOCKS_IN_CELL = 3
_WIDEST_SPAN, _WIDEST_ROW = 50, 20_000
# A grid with more places than this is nearly all padding, and its cells become paragraphs.
_PLACES_PER_CELL, _SPARE_PLACES = 20, 200


class Paragraph(NamedTuple):
    block: HtmlBlock
    place: Place


Cell = Sequence[HtmlBlock]


class Table(NamedTuple):
    rows: list[list[Cell]]
    place: Place


def lay_out(blocks: list[HtmlBlock], places: Places) -> Iterator[Paragraph | Table]:
    paragraphs = (Paragraph(block, places.of(block.element)) for block in blocks)
    for table_id, group in groupby(paragraphs, _table_id):
        run = list(group)
        rows = _data_rows(run) if table_id else None
        yield from [Table(rows, places.of(run[0].place.table))] if rows else run


def _table_id(paragraph: Paragraph) -> int | None:
    place = paragraph.place
    return place.table.mem_id if place.table is not None and place.cell is not None else None


def _data_rows(run: list[Paragraph]) -> list[list[Cell]] | None:
    cells: dict[int, list[HtmlBlock]] = {}
    rows: dict[int, LexborNode] = {}
    has_header = False
    for block, place in run:
        if (
            block.preformatted
            or place.heading
            or place.cell is None
            or (row := place.cell.parent) is None
        ):
            return None
        cells.setdefault(place.cell.mem_id, []).append(block)
        rows[row.mem_id] = row
        has_header |= place.cell.tag == "th"
    if len(cells) == len(rows) or not (has_header or all(map(_is_small, cells.values()))):
        return None
    return _grid(rows.values(), cells)


def _is_small(cell: Cell) -> bool:
    return (
        len(cell) <= _MOST_BLOCKS_IN_CELL and sum(len(each.text) for each in cell) <= _LONGEST_CELL
    )


def _grid(rows: Iterable[LexborNode], cells: dict[int, list[HtmlBlock]]) -> list[list[Cell]] | None:
    """With empty and spanned cells too, so that the others stay in their columns."""
    grid = []
    room = _PLACES_PER_CELL * len(cells) + _SPARE_PLACES
    last_row_covered: dict[int, int] = {}
    for number, element in enumerate(rows):
        row: list[Cell] = []
        for cell in element.iter():
            if cell.tag not in ("td", "th"):
                continue
            attributes = cell.attributes
            while last_row_covered.get(len(row), -1) >= number:
                row.append(())
            for part in range(_span(attributes.get("colspan"))):
                last_row_covered[len(row)] = number + _span(attributes.get("rowspan")) - 1
                row.append(() if part else cells.get(cell.mem_id, ()))
            if len(row) > min(room, _WIDEST_ROW):
                return None
        room -= len(row)
        grid.append(row)
    return grid


def _span(written: str | None) -> int:
    span = (written or "")[:3]
    return min(int(span) or 1, _WIDEST_SPAN) if span.isdecimal() else 1


def are_neighbours_in_list(before: Place | None, place: Place) -> bool:
    """Two items of a list are parted by a line break alone."""
    if before is None or not before.nesting or not place.nesting:
        return False
    last, this = before.nesting[-1], place.nesting[-1]
    return last is not None and this is not None and this not in before.nesting
