"""A tree's text as it is written, for comparing versions of a page."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from crawlproj.documents.boxes import HtmlBlock, Outline


def literal_outline(root: LexborNode, is_left_out: Callable[[LexborNode, str], bool]) -> Outline:
    """One block with every text node that is not in an element that is left out."""
    nodes: list[LexborNode] = []
    above = [root.iter(include_text=True)]
    while above:
        if (node := next(above[-1], None)) is None:
            above.pop()
        elif node.is_text_node:
            nodes.append(node)
        elif not is_left_out(node, node.tag or ""):
            above.append(node.iter(include_text=True))
    text = "".join(node.text_content or "" for node in nodes)
    return Outline([HtmlBlock(text, root, nodes, False)])
