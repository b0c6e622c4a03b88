"""Cuts a page's tree into blocks of text, in one walk."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlproj.documents.blanks import tidy
from crawlproj.documents.boxes import Box, HtmlBlock, Outline
from crawlproj.documents.formulas import FORMULAS
from crawlproj.documents.kinds import ANCHOR, STRUCK_OUT
from crawlproj.documents.walk import TreeWalk

__all__ = [
    "Box",
    "HtmlBlock",
    "Outline",
    "outline",
    "segment",
    "tidy",
]

# Looked for before the walk, which would be much slower if it read each element's attributes.
_RARE = ", ".join([FORMULAS, *STRUCK_OUT, '[style*="line-through"]'])
_LONG_ANCHOR = 100
# Anchors can be nested, so reading the text of all would take more than linear time.
_MOST_TRIED = 50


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
            walk.kinds |= walk.formulas.add(element)
        else:
            _strike(element, walk.appearance.struck)
    walk.kinds = _open_anchors(body) | walk.kinds
    return walk.run()


def _open_anchors(body: LexborNode) -> dict[int, int]:
    """Read as HTML, XHTML's <a id="x"/> does not end, and all text up to the next link is in it.

    A reader sees plain text there. One long anchor shows that the page is written so.
    """
    anchors = [each for each in body.css("a:not([href])") if each.id or "name" in each.attributes]
    filled = [each for each in anchors if each.first_child is not None]
    tried = filled[:: len(filled) // _MOST_TRIED + 1]
    if any(_is_long(anchor.text(strip=True)) for anchor in tried):
        return {anchor.mem_id: ANCHOR for anchor in anchors}
    return {}


def _is_long(text: str) -> bool:
    """In UTF-8, so that a kana or a kanji counts for more than a letter."""
    return len(text.encode()) >= _LONG_ANCHOR


def _strike(element: LexborNode, struck: set[int]) -> None:
    if element.mem_id not in struck:
        struck.update(node.mem_id for node in element.traverse(include_text=True))
