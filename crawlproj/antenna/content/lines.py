"""Turns a page's blocks into the lines that are compared."""

from collections.abc import Iterator
from itertools import chain, islice

from selectolax.lexbor import LexborNode

from crawlproj.antenna.content.clocks import is_only_a_time
from crawlproj.documents.masks.counters import is_only_a_count
from crawlproj.documents.outline import STRUCK_OUT, Box, is_box, literal_outline, tidy
from crawlproj.documents.regions import Regions, Role, role_of

_UNSEEN = frozenset(
    """audio canvas datalist head iframe noembed noscript rp rt script style svg template
    video""".split()
)
_MAY_BE_NOISE = (Role.COUNTER, Role.CLOCK, Role.HEADER)
_CELLS = ("td", "th")
_LONGEST_LABEL = 60
_MOST_NOISE_PIECES, _MOST_NOISE_NODES = 30, 100


def lines_of(root: LexborNode, blocks: Regions | None) -> list[str]:
    """Without the page's regions, the site's frame and hidden elements are read too."""
    return _Lines(blocks).read(root)


class _Lines:
    def __init__(self, regions: Regions | None) -> None:
        self._regions = regions
        # By `mem_id`.
        self._noise_roles: dict[int, Role] = {}
        self._in_header: set[int] = set()
        self._is_inline_noise: dict[int, bool] = {}
        # For each block, its lines. A box that joins lines puts them all with its first block.
        self._lines: list[list[str]] = []
        self._term: tuple[Box, str] | None = None
        self._term_end = 0

    def read(self, root: LexborNode) -> list[str]:
        found = literal_outline(root, self._is_left_out)
        self._lines = [list(filter(None, block.text.split("\n"))) for block in found.blocks]
        in_entry = {0: False}
        for number, box in enumerate(found.boxes):
            in_entry[number] = in_entry[box.parent] or box.tag in ("article", "main", "section")
        for block, lines in zip(found.blocks, self._lines, strict=True):
            # A date by itself in the site's header is today's.
            if block.element.mem_id in self._in_header and not in_entry[block.box]:
                lines[:] = [line for line in lines if not is_only_a_time(line)]
        last_row_end = 0
        for box, inner in _inner_first(found.boxes):
            role = self._noise_roles and self._noise_roles.get(box.element.mem_id)
            if role and _is_noise(self._of(box), role):
                self._put(box, [])
            if box.tag == "tr":
                # A row that holds other rows lays the page out.
                if last_row_end <= box.start:
                    self._join_row(box, [self._of(cell) for cell in inner if cell.tag in _CELLS])
                last_row_end = box.stop
            elif box.tag in ("dt", "dd"):
                self._join_definition(box)
        return list(chain(*self._lines))

    def _is_left_out(self, node: LexborNode, tag: str) -> bool:
        regions = self._regions
        if tag in _UNSEEN or regions is None:
            return tag in _UNSEEN
        if not (attributes := node.attributes) and not is_box(tag):
            return False
        role = role_of(tag, attributes)
        if regions.is_dropped(node, role) or regions.is_hidden(node, attributes):
            return True
        if role not in _MAY_BE_NOISE:
            return False
        key = node.mem_id
        if role is not Role.HEADER:
            self._noise_roles[key] = role
        elif key not in self._in_header:
            self._in_header.update(each.mem_id for each in node.traverse())
        if (
            is_box(tag)
            or tag in STRUCK_OUT
            or any(islice(node.traverse(), _MOST_NOISE_NODES, None))
        ):
            return False
        if key not in self._is_inline_noise:
            found = literal_outline(node, self._is_left_out)
            pieces = [each.text_content or "" for block in found.blocks for each in block.nodes]
            self._is_inline_noise[key] = len(found.boxes) == 1 and _is_noise(pieces, role)
        return self._is_inline_noise[key]

    def _of(self, box: Box) -> list[str]:
        return list(chain(*self._lines[box.start : box.stop]))

    def _put(self, box: Box, lines: list[str]) -> None:
        for place in range(box.start, box.stop):
            self._lines[place] = lines if place == box.start else []

    def _join_row(self, row: Box, cells: list[list[str]]) -> None:
        """Values that trade rows must show, so each stays with its row or the row's label."""
        if len(cells) < 2 or not any(cells):
            return
        if all(len(cell) <= 1 for cell in cells):
            self._put(row, [" | ".join("".join(cell) for cell in cells)])
        elif len(cells[0]) == 1 and len(label := cells[0][0]) <= _LONGEST_LABEL:
            self._put(row, [f"{label} | {line}" for cell in cells[1:] for line in cell])

    def _join_definition(self, box: Box) -> None:
        """Each line of a definition starts with its term."""
        lines = self._of(box)
        if box.tag == "dt":
            is_label = len(lines) == 1 and len(lines[0]) <= _LONGEST_LABEL
            self._term = (box, lines[0]) if is_label else None
        elif self._term and self._term_end == box.start:
            term, label = self._term
            if lines:
                self._put(term, [])
                self._put(box, [f"{label} | {line}" for line in lines])
        else:
            return
        self._term_end = box.stop


def _inner_first(boxes: list[Box]) -> Iterator[tuple[Box, list[Box]]]:
    """Each box with its children, in the order in which they end."""
    opened: list[tuple[Box, list[Box]]] = [(boxes[0], [])]
    for box in boxes[1:]:
        while opened[-1][0] is not boxes[box.parent]:
            yield opened.pop()
        opened[-1][1].append(box)
        opened.append((box, []))
    yield from reversed(opened)


def _is_noise(pieces: list[str], role: Role) -> bool:
    if len(pieces) > _MOST_NOISE_PIECES:
        return False
    text = tidy(" ".join(pieces))
    return is_only_a_count(text) if role is Role.COUNTER else is_only_a_time(text)
