"""The walk for comparing versions of a page. Its text is stored, so it must not change."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from crawlproj.documents.blanks import tidy
from crawlproj.documents.boxes import HtmlBlock, Outline
from crawlproj.documents.kinds import BOX, INLINE, PRE, SKIP, STRUCK, STRUCK_OUT, TAGS_BY_KIND, TIME
from crawlproj.documents.walk import TreeWalk

_PREFORMATTED = frozenset({*TAGS_BY_KIND[PRE].split(), "textarea"})
_LITERAL_KINDS = {
    **dict.fromkeys([*TAGS_BY_KIND[BOX].split(), *_PREFORMATTED, "br", "marquee", "option"], BOX),
    **dict.fromkeys(STRUCK_OUT, STRUCK),
    "time": TIME,
    "-comment": SKIP,
}
# Striking an item out is how many pages say that it is cancelled or sold.
_MARKS = {STRUCK: "~~", TIME: " "}


def literal_outline(root: LexborNode, is_left_out: Callable[[LexborNode, str], bool]) -> Outline:
    """For comparing versions of a page: all text that is not left out, and empty boxes too."""
    walk = _LiteralWalk(root, is_left_out)
    return walk.run(walk.kind_of)


def is_box(tag: str) -> bool:
    return _LITERAL_KINDS.get(tag) == BOX


class _LiteralWalk(TreeWalk):
    is_literal = True

    def __init__(self, root: LexborNode, is_left_out: Callable[[LexborNode, str], bool]) -> None:
        super().__init__(root)
        self.is_left_out = is_left_out
        self.in_pre = int(root.tag in _PREFORMATTED)
        self.is_struck = root.tag in STRUCK_OUT
        if self.is_struck:
            self._mark(STRUCK)

    def kind_of(self, node: LexborNode, tag: str) -> int:
        kind = _LITERAL_KINDS.get(tag, INLINE)
        if kind == BOX and self.nodes and tag != "noscript":
            self._cut()
        if kind == SKIP or self.is_left_out(node, tag):
            return SKIP
        self.in_pre += tag in _PREFORMATTED
        return kind

    def _mark(self, kind: int) -> None:
        self.nodes.append(self.boxes[self.box].element)
        self.pieces.append(_MARKS[kind])

    def _is_new_label(self, node: LexborNode, text: str) -> bool:
        return False

    def _close(self) -> None:
        if self.is_struck and not self.box:
            self._mark(STRUCK)
        if self.nodes:
            self._cut()
        box = self.boxes[self.box]
        box.stop, self.box = len(self.blocks), box.parent
        self.in_pre -= box.tag in _PREFORMATTED

    def _cut(self) -> None:
        if (written := "".join(self.pieces)).strip():
            text = "\n".join(map(tidy, written.splitlines())) if self.in_pre else tidy(written)
            element, nodes = self.boxes[self.box].element, self.nodes.copy()
            self.blocks.append(HtmlBlock(text, element, nodes, self.in_pre > 0, self.box))
        self.nodes.clear()
        self.pieces.clear()
