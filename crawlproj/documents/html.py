"""The reader for HTML: the blocks of a page's outline, as plain values."""

from collections import Counter
from dataclasses import replace

from crawlproj.documents.anchors import Anchors
from crawlproj.documents.block import Block, Heading, Kind
from crawlproj.documents.kinds import HEADINGS
from crawlproj.documents.outline import Box, outline, tidy
from crawlproj.documents.parse import TooCostlyError, parse
from crawlproj.documents.regions import Regions
from crawlproj.web.visible import paragraphs

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(HEADINGS, "heading"),
    **dict.fromkeys(("li", "dt", "dd"), "item"),
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(("caption", "figcaption"), "caption"),
    "pre": "code",
    "blockquote": "quote",
}
_DEEPEST_PATH = 64


def blocks_of(html: str) -> list[Block]:
    try:
        tree = parse(html)
    except TooCostlyError:
        return [Block(text) for piece in paragraphs(html) if (text := tidy(piece))]
    found, title = outline(tree), tree.css_first("title")
    models = _models(found.boxes, Regions(tree, title.text() if title else ""))
    # A heading in a side bar is above nothing in the text, so the frame has its own.
    text_headings: dict[int, Heading] = {}
    frame_headings: dict[int, Heading] = {}
    anchors, blocks = Anchors(tree), []
    for block in found.blocks:
        model, box = models[block.box], found.boxes[block.box]
        if model.region != "frame":
            frame_headings.clear()
        above = frame_headings if model.region == "frame" else text_headings
        if _KINDS.get(box.tag) == "heading":
            for level in range(int(box.tag[1]), 7):
                above.pop(level, None)
            above[int(box.tag[1])] = Heading(block.text, anchors.of(box.element))
        blocks.append(replace(model, text=block.text, headings=tuple(above.values())))
    return blocks


def _models(boxes: list[Box], regions: Regions) -> list[Block]:
    """For each box, a block without text that has what the blocks in it share."""
    models = [Block("", path=("body",))]
    seen: Counter[tuple[int, str]] = Counter()
    for box in boxes[1:]:
        outer, parent = models[box.parent], boxes[box.parent]
        seen[box.parent, box.tag] += 1
        is_closed = parent.tag == "details" and "open" not in parent.element.attributes
        is_hidden = regions.is_hidden(box.element, box.element.attributes)
        model = Block(
            "",
            kind=_KINDS.get(box.tag, outer.kind),
            path=(*outer.path, f"{box.tag}[{seen[box.parent, box.tag]}]")[:_DEEPEST_PATH],
            region=regions.region_of(box.element, outer.region),
            folded=outer.folded or is_hidden or (is_closed and box.tag != "summary"),
        )
        models.append(model)
    return models
