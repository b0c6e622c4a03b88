"""The `blocks` engine: a small trained model judges each block of text."""

from itertools import compress

from selectolax.lexbor import LexborHTMLParser

from crawlproj.documents.outline import HtmlBlock, outline
from crawlproj.maintext.blocks.choice import choose
from crawlproj.maintext.blocks.measures import Measures
from crawlproj.maintext.blocks.scorer import shipped


def select(tree: LexborHTMLParser, url: str, focus: str) -> list[HtmlBlock]:
    """The main text's blocks, in document order. A page gets the same answer at any `url`."""
    found = outline(tree)
    if len(found.blocks) <= 1:
        return found.blocks
    page = Measures(found, tree)
    return list(compress(found.blocks, choose(page, shipped(focus).scores(page), focus)))
