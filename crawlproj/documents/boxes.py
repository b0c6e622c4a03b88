"""What a page's tree is cut into: blocks of text, and the boxes around them."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode


@dataclass(slots=True, eq=False, frozen=True)
class Appearance:
    """What a reader sees of a page's nodes that their own text does not say, by `mem_id`."""

    # The text that an element stands for, such as an image's or a formula's.
    stand_ins: dict[int, str] = field(default_factory=dict)
    struck: set[int] = field(default_factory=set)

    def text_of(self, node: LexborNode) -> str:
        return node.text_content or self.stand_ins.get(node.mem_id, "")


_PLAIN = Appearance()


@dataclass(slots=True)
class HtmlBlock:
    """A block that is still in its tree, for the rules that look at markup."""

    text: str
    # The nearest block-level ancestor.
    element: LexborNode
    # Text nodes, <br> elements, and elements that stand for text.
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
    appearance: Appearance = _PLAIN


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
