"""Turns a page's tree into lines of text, in one walk."""

from selectolax.lexbor import LexborNode

from crawlproj.antenna.content.blocks import Blocks, Role, role_of
from crawlproj.antenna.content.clocks import is_only_a_time
from crawlproj.antenna.content.counters import is_only_a_count
from crawlproj.maintext.segment import tidy

_BREAKING = frozenset(
    """address article aside blockquote body br caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main
    marquee menu nav ol option p plaintext pre search section summary table tbody td textarea tfoot
    th thead tr ul xmp""".split()
)
_PREFORMATTED = frozenset({"listing", "plaintext", "pre", "textarea", "xmp"})
_UNSEEN = frozenset(
    """-comment audio canvas datalist head iframe noembed noscript rp rt script style svg template
    video""".split()
)
_STRUCK = frozenset({"del", "s", "strike"})
_ENTRY = frozenset({"article", "main", "section"})
_MAY_BE_NOISE = (Role.COUNTER, Role.CLOCK)
_LONGEST_LABEL = 60
_MOST_NOISE_PIECES = 30


def lines_of(root: LexborNode, blocks: Blocks | None) -> list[str]:
    """With no `blocks` to judge them, side blocks and hidden elements are read too."""
    return _Walk(blocks).run(root)


class _Walk:
    def __init__(self, blocks: Blocks | None) -> None:
        self.blocks = blocks
        self.lines: list[str] = []
        self.pieces: list[str] = []
        # For each open row, where the lines of its cells start.
        self.rows: list[list[int]] = []
        self.last_row_end = -1
        self.term = ""
        self.term_end = -1
        self.in_pre = self.in_entry = self.in_header = 0

    def run(self, root: LexborNode) -> list[str]:
        above: list[tuple[LexborNode, str, Role, int, int]] = []
        node: LexborNode | None = root
        while True:
            if node is None:
                node, tag, role, first_line, first_piece = above.pop()
                self._leave(tag, role, first_line, first_piece)
            elif (tag := node.tag or "") == "-text":
                self.pieces.append(node.text_content or "")
            elif (entered := self._enter(node, tag, is_root=not above)) is not None:
                above.append((node, tag, entered, len(self.lines), len(self.pieces)))
                node = node.first_child
                continue
            if not above:
                self._end_line()
                return self.lines
            node = node.next

    def _enter(self, node: LexborNode, tag: str, *, is_root: bool) -> Role | None:
        if tag in _BREAKING:
            self._end_line()
        role = Role.CONTENT
        if not is_root:
            if tag in _UNSEEN:
                return None
            if self.blocks and ((attributes := node.attributes) or tag in _BREAKING):
                role = role_of(tag, attributes)
                if self.blocks.is_dropped(node, role) or self.blocks.is_hidden(node, attributes):
                    return None
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th") and self.rows:
            self.rows[-1].append(len(self.lines))
        elif tag in _STRUCK:
            # Striking an item out is how many pages say that it is cancelled or sold.
            self.pieces.append("~~")
        elif tag == "time":
            self.pieces.append(" ")
        self._count(tag, role, 1)
        return role

    def _leave(self, tag: str, role: Role, first_line: int, first_piece: int) -> None:
        if tag in _BREAKING:
            self._end_line()
            if role in _MAY_BE_NOISE and _is_noise(self.lines, first_line, role):
                del self.lines[first_line:]
            if tag == "tr":
                self._join_row(first_line)
            elif tag in ("dt", "dd"):
                self._join_definition(tag, first_line)
        elif tag in _STRUCK:
            self.pieces.append("~~")
        elif role in _MAY_BE_NOISE or role is Role.HEADER:
            if len(self.lines) == first_line and _is_noise(self.pieces, first_piece, role):
                del self.pieces[first_piece:]
        elif tag == "time":
            self.pieces.append(" ")
        self._count(tag, role, -1)

    def _count(self, tag: str, role: Role, step: int) -> None:
        if tag in _PREFORMATTED:
            self.in_pre += step
        elif tag in _ENTRY:
            self.in_entry += step
        if role is Role.HEADER:
            self.in_header += step

    def _end_line(self) -> None:
        if not self.pieces:
            return
        text = "".join(self.pieces)
        self.pieces.clear()
        for written in text.splitlines() if self.in_pre else (text,):
            line = tidy(written)
            if line and not (self.in_header and not self.in_entry and is_only_a_time(line)):
                self.lines.append(line)

    def _join_row(self, first_line: int) -> None:
        """Values that trade rows must show, so each stays with its row or the row's label."""
        starts, lines = self.rows.pop(), self.lines
        holds_rows = self.last_row_end > first_line
        if len(starts) > 1 and len(lines) > first_line and not holds_rows:
            ends = [*starts[1:], len(lines)]
            cells = [lines[start:end] for start, end in zip(starts, ends, strict=True)]
            if all(len(cell) <= 1 for cell in cells):
                lines[first_line:] = [" | ".join("".join(cell) for cell in cells)]
            elif len(cells[0]) == 1 and len(label := cells[0][0]) <= _LONGEST_LABEL:
                lines[first_line:] = [f"{label} | {line}" for cell in cells[1:] for line in cell]
        self.last_row_end = len(lines)

    def _join_definition(self, tag: str, first_line: int) -> None:
        lines = self.lines
        if tag == "dt":
            is_label = len(lines) == first_line + 1 and len(lines[-1]) <= _LONGEST_LABEL
            self.term, self.term_end = (lines[-1], len(lines)) if is_label else ("", -1)
        elif self.term_end == first_line < len(lines):
            start = first_line - (lines[first_line - 1] == self.term)
            lines[start:] = [f"{self.term} | {line}" for line in lines[first_line:]]
            self.term_end = len(lines)


def _is_noise(pieces: list[str], first: int, role: Role) -> bool:
    if len(pieces) - first > _MOST_NOISE_PIECES:
        return False
    text = tidy(" ".join(pieces[first:]))
    return is_only_a_count(text) if role is Role.COUNTER else is_only_a_time(text)
