"""Cuts a page's tree into blocks of text, in one walk."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlproj.documents.blanks import tidy
from crawlproj.documents.boxes import Box, HtmlBlock, Outline
from crawlproj.documents.formulas import FORMULAS
from crawlproj.documents.kinds import STRUCK_OUT
from crawlproj.documents.literal import literal_outline
from crawlproj.documents.walk import TreeWalk

__all__ = [
    "Box",
    "HtmlBlock",
    "Outline",
    "literal_outline",
    "outline",
    "segment",
    "tidy",
]

# Looked for before the walk, which would be much slower if it read each element's attributes.
_RARE = ", ".join([FORMULAS, *STRUCK_OUT, '[style*="line-through"]'])


def segment(tree: LexborHTMLParser) -> list[HtmlBlock]:
    """The page's text in document order.

    Text that is hidden or in <noscript> is included: tabs, folded answers and whole forums live
    there, so it is for an engine to judge.
    """
    return outline(tree).blocks


def outline(tree: LexborHTMLParser) -> Outline:
    if (body := tree.body) is None:
        return Outline()
    walk = TreeWalk(body)
    for element in body.css(_RARE):
        if element.tag in ("math", "script"):
            walk.formulas.add(element)
        else:
            _strike(element, walk.appearance.struck)
    return walk.run()


def _strike(element: LexborNode, struck: set[int]) -> None:
    if element.mem_id not in struck:
        struck.update(node.mem_id for node in element.traverse(include_text=True))
