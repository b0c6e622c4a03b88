"""The `blocks` engine: a small trained model judges each block of text."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

from selectolax.lexbor import LexborHTMLParser

from crawlproj.documents.outline import Box, HtmlBlock, Outline, outline
from crawlproj.maintext.blocks.choice import choose
from crawlproj.maintext.blocks.measures import Measures
from crawlproj.maintext.blocks.scorer import shipped

# Scoring takes some 3 kB for each block, so a longer page is scored in slices.
_MOST_BLOCKS = 20_000


def select(
    tree: LexborHTMLParser, url: str, focus: str, walked: Outline | None = None
) -> list[HtmlBlock]:
    """The main text's blocks, in document order. A page gets the same answer at any `url`.

    `walked` is the tree's outline, if the caller has it already.
    """
    found = walked or outline(tree)
    if len(found.blocks) <= 1:
        return found.blocks
    kept: list[bool] = []
    for part in _slices(found):
        page = Measures(part, tree)
        kept += choose(page, shipped(focus).scores(page), focus).tolist()
    return list(compress(found.blocks, kept))


def _slices(whole: Outline) -> Iterator[Outline]:
    size = len(whole.blocks)
    if size <= _MOST_BLOCKS:
        yield whole
        return
    count = -(-size // _MOST_BLOCKS)
    for number in range(count):
        yield _slice(whole, size * number // count, size * (number + 1) // count)


def _slice(whole: Outline, start: int, stop: int) -> Outline:
    """Some of the blocks as a page of their own, with every box that is around one of them."""
    places: dict[int, int] = {}
    boxes: list[Box] = []
    for place, box in enumerate(whole.boxes):
        if box.start < stop and box.stop > start:
            places[place] = len(boxes)
            first, last = max(box.start, start) - start, min(box.stop, stop) - start
            boxes.append(Box(box.element, box.tag, places[box.parent], first, last))
    return Outline(
        [replace(each, box=places[each.box]) for each in whole.blocks[start:stop]], boxes
    )
