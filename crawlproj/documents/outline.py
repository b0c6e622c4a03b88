"""Cuts a page's tree into blocks of text, in one walk."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

_INLINE, _BOX, _LINK, _STRUCK, _TIME, _STRONG, _PRE, _BREAK, _IMAGE, _CONTROL, _SKIP = range(11)
_TAGS_BY_KIND = {
    _BOX: """address article aside blockquote body caption center dd details dialog dir div dl dt
        fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main
        menu nav noscript ol p search section summary table tbody td tfoot th thead tr ul""",
    _LINK: "a button label",
    _STRONG: "b strong",
    _PRE: "listing plaintext pre xmp",
    _BREAK: "br",
    _IMAGE: "img",
    _CONTROL: "input select textarea",
    _SKIP: """-comment annotation annotation-xml audio canvas datalist embed head iframe link meta
        noembed noframes object rp rt rtc script source style svg template title video""",
}
_KINDS: dict[str | None, int] = {
    tag: kind for kind, tags in _TAGS_BY_KIND.items() for tag in tags.split()
}
_PREFORMATTED = frozenset({*_TAGS_BY_KIND[_PRE].split(), "textarea"})
STRUCK_OUT = ("del", "s", "strike")
_LITERAL_KINDS = {
    **dict.fromkeys(
        [*_TAGS_BY_KIND[_BOX].split(), *_PREFORMATTED, "br", "marquee", "option"], _BOX
    ),
    **dict.fromkeys(STRUCK_OUT, _STRUCK),
    "time": _TIME,
    "-comment": _SKIP,
}
# Striking an item out is how many pages say that it is cancelled or sold.
_MARKS = {_STRUCK: "~~", _TIME: " "}
# What documentation generators hang on a heading as its link to itself.
_PERMALINK_SIGNS = frozenset("¶#§🔗\u200b\uf0c1")
_LONGEST_LABEL = 100

# Hangul is left out: Korean puts blanks between words.
_UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U000323af"
_WRAPPED_LINE = re.compile(rf"(?<=[{_UNSPACED}])[ \t]*+\n[ \t\n]*+(?=[{_UNSPACED}])")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")


@dataclass(slots=True)
class HtmlBlock:
    """A block that is still in its tree, for the rules that look at markup."""

    text: str
    # The nearest block-level ancestor.
    element: LexborNode
    # Text nodes and <br> elements.
    nodes: list[LexborNode]
    preformatted: bool
    # The place of `element` in `Outline.boxes`.
    box: int = 0
    # Shares of the text that are in links or buttons, and in bold.
    linked: float = 0.0
    strong: float = 0.0
    # Counted from the end of the block before.
    links: int = 0
    images: int = 0
    controls: int = 0


@dataclass(slots=True)
class Box:
    """A block-level element that holds `blocks[start:stop]`."""

    element: LexborNode
    tag: str
    parent: int
    start: int
    stop: int = 0


@dataclass
class Outline:
    blocks: list[HtmlBlock] = field(default_factory=list)
    # In document order. The first is the body, which is its own parent.
    boxes: list[Box] = field(default_factory=list)


def segment(tree: LexborHTMLParser) -> list[HtmlBlock]:
    """The page's text in document order.

    Text that is hidden or in <noscript> is included: tabs, folded answers and whole forums live
    there, so it is for an engine to judge.
    """
    return outline(tree).blocks


def outline(tree: LexborHTMLParser) -> Outline:
    body = tree.body
    return Outline() if body is None else _Walk(body).run()


def literal_outline(root: LexborNode, is_left_out: Callable[[LexborNode, str], bool]) -> Outline:
    """For comparing versions of a page: all text that is not left out, and empty boxes too."""
    walk = _LiteralWalk(root, is_left_out)
    return walk.run(walk.kind_of)


def is_box(tag: str) -> bool:
    return _LITERAL_KINDS.get(tag) == _BOX


def tidy(text: str) -> str:
    """Collapses blanks. A line wrapped in the source inside Japanese or Chinese is joined."""
    if not text.isascii():
        text = text.replace("\xad", "").replace("\u200b", "").replace("\ufeff", "")
        if "\n" in text and _HAS_UNSPACED.search(text):
            text = _WRAPPED_LINE.sub("", text)
    return " ".join(text.split())


class _Walk:
    def __init__(self, body: LexborNode) -> None:
        self.blocks: list[HtmlBlock] = []
        self.boxes = [Box(body, body.tag or "", 0, 0)]
        self.box = 0
        # The block being gathered: its finished lines, and the pieces of its last one.
        self.nodes: list[LexborNode] = []
        self.lines: list[str] = []
        self.pieces: list[str] = []
        self.length = self.linked = self.strong = 0
        self.links = self.images = self.controls = 0

    # One long function, since a call for each node would double the cost.
    def run(self, special: Callable[[LexborNode, str], int] | None = None) -> Outline:  # noqa: C901
        blocks, boxes, nodes, pieces = self.blocks, self.boxes, self.nodes, self.pieces
        kind_of = _KINDS.get
        # For each open element, its kind and the node that follows it.
        above: list[tuple[int, LexborNode | None]] = [(_BOX, None)]
        in_link = in_strong = 0
        node = boxes[0].element.first_child
        while above:
            if node is None:
                kind, node = above.pop()
                if kind == _INLINE:
                    continue
                if kind == _BOX:
                    self._close()
                elif kind == _LINK:
                    in_link -= 1
                elif kind == _STRONG:
                    in_strong -= 1
                else:
                    self._mark(kind)
                continue
            if (text := node.text_content) is not None:
                bare = text.strip()
                if not bare:
                    if nodes or not node.is_empty_text_node:
                        nodes.append(node)
                        pieces.append(text)
                elif not (in_link and bare in _PERMALINK_SIGNS):
                    is_joined = pieces and text[0].isalnum() and pieces[-1][-1:].isalnum()
                    if is_joined and self._is_new_label(node, text):
                        self._cut()
                    nodes.append(node)
                    pieces.append(text)
                    self.length += len(bare)
                    if in_link:
                        self.linked += len(bare)
                    if in_strong:
                        self.strong += len(bare)
                node = node.next
                continue
            tag = node.tag or ""
            if (kind := special(node, tag) if special else kind_of(tag, _INLINE)) == _INLINE:
                # An inline element that ends its parent leaves nothing to come back to.
                if (following := node.next) is not None:
                    above.append((kind, following))
                node = node.first_child
                continue
            if kind <= _STRONG:
                if kind == _BOX:
                    if nodes:
                        self._cut()
                    boxes.append(Box(node, tag, self.box, len(blocks)))
                    self.box = len(boxes) - 1
                elif kind == _LINK:
                    in_link += 1
                    self.links += 1
                elif kind == _STRONG:
                    in_strong += 1
                else:
                    self._mark(kind)
                above.append((kind, node.next))
                node = node.first_child
                continue
            if kind != _SKIP:
                self._leaf(node, kind)
            node = node.next
        return Outline(blocks, boxes)

    def _is_new_label(self, node: LexborNode, text: str) -> bool:
        """Only a style sheet parts <span>Price</span><span>12</span>; joined, they are no word."""
        last = self.pieces[-1]
        return (
            (text[0].isupper() or text[0].isdigit())
            and len(last) > 1
            and self.length < _LONGEST_LABEL
            and node.prev is None
            and self.nodes[-1].next is None
            and _HAS_UNSPACED.match(last[-1]) is None
            and (parent := node.parent) is not None
            and parent.tag not in ("sub", "sup")
        )

    def _mark(self, kind: int) -> None:
        self.nodes.append(self.boxes[self.box].element)
        self.pieces.append(_MARKS[kind])

    def _leaf(self, node: LexborNode, kind: int) -> None:
        if kind == _IMAGE:
            self.images += 1
        elif kind == _CONTROL:
            self.controls += 1
        elif kind == _PRE:
            self._cut()
            text, nodes = _preformatted(node)
            if text:
                start = len(self.blocks)
                self.blocks.append(HtmlBlock(text, node, nodes, True, len(self.boxes)))
                self.boxes.append(Box(node, "pre", self.box, start, start + 1))
        elif line := tidy("".join(self.pieces)):
            self.lines.append(line)
            self.nodes.append(node)
            self.pieces.clear()
        else:
            # The second <br> in a row ends a paragraph.
            self._cut()

    def _close(self) -> None:
        if self.nodes:
            self._cut()
        box = self.boxes[self.box]
        box.stop = len(self.blocks)
        self.box = box.parent
        if box.start == box.stop:
            self.boxes.pop()

    def _cut(self) -> None:
        text = tidy("".join(self.pieces))
        if self.lines:
            if text:
                self.lines.append(text)
            else:
                while self.nodes.pop().is_text_node:
                    pass
            text = "\n".join(self.lines)
            self.lines.clear()
        if text:
            block = HtmlBlock(
                text,
                self.boxes[self.box].element,
                self.nodes.copy(),
                False,
                self.box,
                self.linked / self.length,
                self.strong / self.length,
                self.links,
                self.images,
                self.controls,
            )
            self.blocks.append(block)
            self.links = self.images = self.controls = 0
        self.length = self.linked = self.strong = 0
        self.nodes.clear()
        self.pieces.clear()


class _LiteralWalk(_Walk):
    def __init__(self, root: LexborNode, is_left_out: Callable[[LexborNode, str], bool]) -> None:
        super().__init__(root)
        self.is_left_out = is_left_out
        self.in_pre = int(root.tag in _PREFORMATTED)
        self.is_struck = root.tag in STRUCK_OUT
        if self.is_struck:
            self._mark(_STRUCK)

    def kind_of(self, node: LexborNode, tag: str) -> int:
        kind = _LITERAL_KINDS.get(tag, _INLINE)
        if kind == _BOX and self.nodes and tag != "noscript":
            self._cut()
        if kind == _SKIP or self.is_left_out(node, tag):
            return _SKIP
        self.in_pre += tag in _PREFORMATTED
        return kind

    def _is_new_label(self, node: LexborNode, text: str) -> bool:
        return False

    def _close(self) -> None:
        if self.is_struck and not self.box:
            self._mark(_STRUCK)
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


def _preformatted(pre: LexborNode) -> tuple[str, list[LexborNode]]:
    pieces: list[str] = []
    nodes: list[LexborNode] = []
    above: list[LexborNode] = []
    node = pre.first_child
    while node is not None or above:
        is_leaving = node is None
        if node is None:
            node = above.pop()
        elif (text := node.text_content) is not None:
            nodes.append(node)
            pieces.append(text)
            node = node.next
            continue
        kind = _KINDS.get(tag := node.tag, _INLINE)
        if kind == _BREAK:
            nodes.append(node)
            pieces.append("\n")
        elif kind in (_BOX, _PRE) and tag != "td" and pieces and pieces[-1][-1:] != "\n":
            # Highlighters make each line a <div> or a table row.
            pieces.append("\n")
        if not is_leaving and kind <= _PRE and tag != "button":
            above.append(node)
            node = node.first_child
        else:
            node = node.next
    lines = "".join(pieces).replace("\xa0", " ").split("\n")
    return "\n".join(map(str.rstrip, lines)).strip("\n"), nodes
