"""The `blocks` engine: a small trained model judges each block of text."""

from itertools import compress

from selectolax.lexbor import LexborHTMLParser

from crawlproj.maintext.blocks.choice import choose
from crawlproj.maintext.blocks.page import Page
from crawlproj.maintext.blocks.scorer import shipped
from crawlproj.maintext.segment import Block, outline


def select(tree: LexborHTMLParser, url: str, focus: str) -> list[Block]:
    """The main text's blocks, in document order. A page gets the same answer at any `url`."""
    found = outline(tree)
    if len(found.blocks) <= 1:
        return found.blocks
    page = Page(found, tree)
    return list(compress(found.blocks, choose(page, shipped(focus).scores(page), focus)))
