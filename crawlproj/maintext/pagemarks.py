"""The marks of an HTML page's outline, from what a renderer wrote."""

from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlproj.documents.anchors import Anchors
from crawlproj.documents.kinds import HEADINGS
from crawlproj.documents.outline import HtmlBlock, segment
from crawlproj.maintext.layout import Paragraph, Table, Written
from crawlproj.maintext.marks import LONGEST_TITLE, Mark, title_of
from crawlproj.maintext.places import Places

_MOST_HEADER_ROWS = 4
# A note's heading is below every other, and the section around the note goes on after it.
_NOTE_LEVEL = 7
_NOTE_CLASSES = frozenset(("note", "tip", "warning", "caution", "important", "admonition"))


def page_marks(written: list[Written], tree: LexborHTMLParser, format: str) -> list[Mark]:
    anchors, originals = Anchors(tree), _Originals(tree)
    marks: list[Mark] = []
    last_heading = None
    in_note: set[int] = set()
    for at, (part, line, lines) in enumerate(written):
        element = _element_of(part)
        if in_note and element.mem_id not in in_note:
            in_note = set()
            marks.append(Mark("heading", line, 0, _NOTE_LEVEL))
        if isinstance(part, Table):
            rows = _header_rows(part)
            marks.append(Mark("table", line, lines, rows if format == "text" else max(rows, 1) + 1))
        elif part.block.preformatted:
            marks.append(Mark("code", line, lines))
        elif part.place.heading and (title := title_of(part.block.text)):
            heading = _heading_around(part.block.element)
            if heading.mem_id != last_heading:
                last_heading, level = heading.mem_id, part.place.heading
                if not in_note and level > 2:
                    in_note = _note_around(heading)
                level += _NOTE_LEVEL if in_note else 0
                if heading.parser is not tree:
                    heading = originals.find(part.block, written[at + 1 : at + 2]) or heading
                anchor = anchors.of(heading)
                marks.append(Mark("heading", line, lines, level, title, anchor))
            elif (last := marks[-1]).title and len(last.title) + len(title) < LONGEST_TITLE:
                # A heading of several blocks, such as a number above a name.
                lines += line - last.line
                marks[-1] = last._replace(lines=lines, title=f"{last.title} {title}")
    return marks


def _element_of(part: Paragraph | Table) -> LexborNode:
    if isinstance(part, Table):
        return next(block.element for row in part.rows for cell in row for block in cell)
    return part.block.element


def _note_around(heading: LexborNode) -> set[int]:
    """The elements of the box that the heading stands in, if that is a note."""
    box = heading.parent
    if box is None or box.tag not in ("aside", "div"):
        return set()
    classes = (box.attributes.get("class") or "").split()
    is_note = box.tag == "aside" or not _NOTE_CLASSES.isdisjoint(classes)
    return {each.mem_id for each in box.traverse()} if is_note else set()


def _heading_around(element: LexborNode) -> LexborNode:
    node: LexborNode | None = element
    while node is not None and node.tag not in HEADINGS:
        node = node.parent
    return node or element


def _header_rows(table: Table) -> int:
    """The first row, unless the markup names more, or says that the labels run down the side."""
    places = Places()
    for count, row in enumerate(table.rows[: _MOST_HEADER_ROWS + 1]):
        cells = [cell for blocks in row if blocks and (cell := places.of(blocks[0].element).cell)]
        labels = [_is_label(cell) for cell in cells]
        if not all(labels):
            return count or int(not labels[0] or sum(labels) > 1)
    return 1


def _is_label(cell: LexborNode) -> bool:
    group = cell.parent and cell.parent.parent
    return cell.tag == "th" or (group is not None and group.tag == "thead")


class _Originals:
    """Finds the page's own heading for one in an engine's copy, which may have lost its anchor."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree

    def find(self, heading: HtmlBlock, following: list[Written]) -> LexborNode | None:
        after = "".join(part.block.text for part, *_ in following if not isinstance(part, Table))
        same = self._headings.get((heading.text, after)) or self._headings.get((heading.text, None))
        if not same:
            return None
        return same.pop() if len(same) > 1 else same[0]

    @cached_property
    def _headings(self) -> dict[tuple[str, str | None], list[LexborNode]]:
        """By their text with the next block's, and by their text alone. The first comes last."""
        found: dict[tuple[str, str | None], list[LexborNode]] = {}
        places, after = Places(), ""
        for block in reversed(segment(self._tree)):
            place = places.of(block.element)
            if place.heading:
                for key in ((block.text, after), (block.text, None)):
                    found.setdefault(key, []).append(_heading_around(block.element))
            after = block.text
        return found
