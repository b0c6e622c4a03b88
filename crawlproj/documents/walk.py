"""The walk that cuts a tree into blocks."""

from selectolax.lexbor import LexborNode

from crawlproj.documents.blanks import HAS_UNSPACED, tidy
from crawlproj.documents.boxes import Appearance, Box, HtmlBlock, Outline
from crawlproj.documents.code import (
    COPY_LABELS,
    code_text,
    is_copy_button,
    is_gutter,
    numbered_code,
)
from crawlproj.documents.formulas import Formulas
from crawlproj.documents.images import PICTURED, inline_image_text, pictures_as_text
from crawlproj.documents.kinds import (
    ANCHOR,
    BOX,
    CONTROL,
    FORMULA,
    IMAGE,
    INDEX_SIGNS,
    INLINE,
    KINDS_BY_ID,
    LINK,
    PRE,
    SIGNED_DIGIT,
    SKIP,
    STRONG,
)

# What documentation generators hang on a heading as its link to itself.
_PERMALINK_SIGNS = frozenset("¶#§🔗\u200b\uf0c1")
_SIGNS = _PERMALINK_SIGNS | COPY_LABELS
_UNKNOWN = INLINE, ""
_LONGEST_LABEL = 100


class TreeWalk:
    """Goes through a tree once, and gathers its blocks and boxes as a reader would see them."""

    def __init__(self, body: LexborNode) -> None:
        self.blocks: list[HtmlBlock] = []
        self.boxes = [Box(body, body.tag or "", 0, 0)]
        self.box = 0
        self.appearance = Appearance()
        self.formulas = Formulas()
        # The elements whose kind is not that of their tag, by `mem_id`.
        self.kinds: dict[int, int] = {}
        # The block being gathered: its finished lines, and the pieces of its last one.
        self.nodes: list[LexborNode] = []
        self.lines: list[str] = []
        self.pieces: list[str] = []
        self.length = self.linked = self.strong = 0
        self.links = self.images = self.controls = 0
        # The place in `pieces` of the last struck one.
        self.last_struck = -1

    # One long function, since a call for each node would double the cost.
    def run(self) -> Outline:  # noqa: C901
        blocks, boxes, nodes, pieces = self.blocks, self.boxes, self.nodes, self.pieces
        kind_of, kinds, struck = KINDS_BY_ID.get, self.kinds, self.appearance.struck
        # For each open element, its kind and the node that follows it.
        above: list[tuple[int, LexborNode | None]] = [(BOX, None)]
        in_link = in_anchor = in_strong = 0
        node = boxes[0].element.first_child
        while above:
            while node is not None:
                if (text := node.text_content) is not None:
                    if not (bare := text.strip()):
                        if nodes or not node.is_empty_text_node:
                            nodes.append(node)
                            pieces.append(text)
                    elif not (bare in _SIGNS and _is_control(node, bare, in_link + in_anchor)):
                        if struck and node.mem_id in struck:
                            text = self._struck(text, bare)
                        elif (
                            pieces
                            and pieces[-1][-1:].isalnum()
                            and ((first := text[0]).isupper() or first.isdigit() or first in "-−+")
                        ):
                            self._keep_apart(node, text)
                        nodes.append(node)
                        pieces.append(text)
                        self.length += len(bare)
                        if in_link:
                            self.linked += len(bare)
                        if in_strong:
                            self.strong += len(bare)
                    node = node.next
                    continue
                kind, tag = kind_of(node.tag_id, _UNKNOWN)
                if kinds:
                    kind = kinds.get(node.mem_id, kind)
                following = node.next
                if kind == INLINE:
                    # An inline element that ends its parent leaves nothing to come back to.
                    if following is not None:
                        above.append((kind, following))
                    node = node.first_child
                    continue
                if kind > STRONG:
                    if kind != SKIP:
                        self._leaf(node, kind, in_link > 0)
                    node = following
                    continue
                child = node.first_child
                if kind == BOX:
                    if nodes:
                        self._cut()
                    if child is None or (tag == "table" and self._numbered_code(node)):
                        node = following
                        continue
                    boxes.append(Box(node, tag, self.box, len(blocks)))
                    self.box = len(boxes) - 1
                elif kind == LINK:
                    if nodes and tag != "a" and _follows_its_like(node, tag):
                        self._cut()
                    in_link += 1
                    self.links += 1
                elif kind == ANCHOR:
                    in_anchor += 1
                    self.links += 1
                else:
                    in_strong += 1
                above.append((kind, following))
                node = child
            kind, node = above.pop()
            if kind == BOX:
                if nodes:
                    self._cut()
                box = boxes[self.box]
                if box.start == len(blocks) and box.tag in PICTURED:
                    self._pictures(box)
                box.stop, self.box = len(blocks), box.parent
                if box.start == box.stop:
                    boxes.pop()
            elif kind == LINK:
                in_link -= 1
            elif kind == STRONG:
                in_strong -= 1
            elif kind == ANCHOR:
                in_anchor -= 1
        return Outline(blocks, boxes)

    def _keep_apart(self, node: LexborNode, text: str) -> None:
        """For a capital or a number that touches the word before it."""
        if (
            self.pieces[-1][-1].isdigit()
            and SIGNED_DIGIT.match(text)
            and (index := _index_around(node))
        ):
            # Unmarked, ten to the sixth would read 106, and 120 with a footnote 1202.
            self._stand_in(index, INDEX_SIGNS[index.tag], False)
        elif self._is_new_label(node, text):
            self._cut()

    def _is_new_label(self, node: LexborNode, text: str) -> bool:
        """<span>Price</span><span>12</span> needs a blank, which only a style sheet supplies."""
        last = self.pieces[-1]
        return (
            text[0].isalnum()
            and len(last) > 1
            and self.length < _LONGEST_LABEL
            and node.prev is None
            and self.nodes[-1].next is None
            and HAS_UNSPACED.match(last[-1]) is None
            and (parent := node.parent) is not None
            and parent.tag not in ("sub", "sup")
        )

    def _struck(self, text: str, bare: str) -> str:
        """The text between marks. Struck pieces that follow each other share one pair."""
        pieces, last = self.pieces, self.last_struck
        self.last_struck = len(pieces)
        if last < 0 or any(map(str.strip, pieces[last + 1 :])):
            return text.replace(bare, f"~~{bare}~~", 1)
        before, _, after = pieces[last].rpartition("~~")
        pieces[last] = before + after
        return text.replace(bare, f"{bare}~~", 1)

    def _stand_in(self, element: LexborNode, text: str, is_linked: bool) -> None:
        if text:
            self.appearance.stand_ins[element.mem_id] = text
            self.nodes.append(element)
            self.pieces.append(text)
            self.length += len(text)
            self.linked += len(text) * is_linked

    def _numbered_code(self, table: LexborNode) -> bool:
        """Reads the table as code if it is numbered lines, and says whether it was."""
        if (code := numbered_code(table)) is not None:
            self._code(code)
        return code is not None

    def _code(self, element: LexborNode) -> None:
        self._cut()
        text, nodes = code_text(element)
        if text and not is_gutter(element, text):
            start = len(self.blocks)
            self.blocks.append(HtmlBlock(text, element, nodes, True, len(self.boxes)))
            self.boxes.append(Box(element, "pre", self.box, start, start + 1))

    def _leaf(self, node: LexborNode, kind: int, is_linked: bool) -> None:
        if kind == IMAGE:
            if text := inline_image_text(node):
                self._stand_in(node, text, is_linked)
            else:
                self.images += 1
        elif kind == CONTROL:
            self.controls += 1
        elif kind == FORMULA:
            self._stand_in(node, self.formulas.text_of(node), is_linked)
        elif kind == PRE:
            self._code(node)
        elif line := tidy("".join(self.pieces)):
            self.lines.append(line)
            self.nodes.append(node)
            self.pieces.clear()
            self.last_struck = -1
        else:
            # The second <br> in a row ends a paragraph.
            self._cut()

    def _pictures(self, box: Box) -> None:
        """A heading or a cell without text stays if pictures stand for its text."""
        for picture in pictures_as_text(box.element, box.tag):
            self._stand_in(*picture)
        self._cut()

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
        if text and not (text[0].isdigit() and is_gutter(self.boxes[self.box].element, text)):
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
                self.appearance,
            )
            self.blocks.append(block)
            self.links = self.images = self.controls = 0
        self.length = self.linked = self.strong = 0
        self.last_struck = -1
        self.nodes.clear()
        self.pieces.clear()


def _is_control(node: LexborNode, sign: str, in_link: int) -> bool:
    return in_link > 0 if sign in _PERMALINK_SIGNS else is_copy_button(node)


def _follows_its_like(element: LexborNode, tag: str) -> bool:
    """Buttons or labels in a row, as of tabs, are no sentence."""
    before = element.prev
    for _ in range(4):
        if before is None or not (before.tag == "input" or before.is_empty_text_node):
            break
        before = before.prev
    return before is not None and before.tag == tag


def _index_around(text: LexborNode) -> LexborNode | None:
    """The superscript or subscript that the text opens."""
    node = text
    for _ in range(3):
        if node.prev is not None or (parent := node.parent) is None:
            break
        if parent.tag in INDEX_SIGNS:
            return parent
        node = parent
    return None
