"""Matches CSS selectors against a page, in bounded time."""

import re
from math import comb

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from crawlproj.antenna.content.selectors.syntax import Selector
from crawlproj.antenna.content.selectors.trial import SURELY_QUICK_STEPS, passes_trial

_DESCENDANT = re.compile(r"[^\s>+~,(]\s+(?=[^\s>+~,)])")
_TRIAL = (
    "from selectolax.lexbor import LexborHTMLParser as Parser;"
    "Parser(sys.stdin.buffer.read()).css(sys.argv[1])"
)


def css_matches(
    tree: LexborHTMLParser, html: str, selector: Selector
) -> list[tuple[LexborNode, str]]:
    """Each element that matches, in the page's order, with the attribute that is picked."""
    parts = selector.css_parts()
    whole = ", ".join(part.css for part in parts)
    if _may_be_slow(tree, html, whole):
        passes_trial(selector, _TRIAL, html.encode(errors="replace"), whole)
    try:
        nodes = {node.mem_id: node for node in tree.css(whole)}
        if not any(part.attribute for part in parts):
            return [(node, "") for node in nodes.values()]
        picks = [
            (part.attribute.lower(), {node.mem_id for node in tree.css(part.css)}) for part in parts
        ]
    except (SelectolaxError, ValueError) as error:
        raise selector.invalid() from error
    return [
        (node, name)
        for key, node in nodes.items()
        for name in dict.fromkeys(name for name, keys in picks if key in keys)
        if not name or name in node.attributes
    ]


def _may_be_slow(tree: LexborHTMLParser, html: str, select: str) -> bool:
    """Bounds the work of a matcher that backtracks over ancestors and siblings."""
    tags, searches = html.count("<"), select.lower().count(":has(")
    upward = len(_DESCENDANT.findall(select)) + searches
    sideways = select.count("~") + select.lower().count(":nth-")
    if tags ** (1 + upward + sideways) <= SURELY_QUICK_STEPS:
        return False
    depth = width = 0
    level = [tree.root] if tree.root else []
    while level:
        families = [list(node.iter()) for node in level]
        depth, width = depth + 1, max(width, *map(len, families))
        level = [child for family in families for child in family]
    steps = tags * comb(depth + upward, upward) * comb(width + sideways, sideways)
    return steps > SURELY_QUICK_STEPS
