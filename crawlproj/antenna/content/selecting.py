"""Applies a target's SELECT."""

import re
import subprocess
import sys
from math import comb

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from crawlproj.antenna.content.model import ContentError

_TIME_LIMIT = 2.0
_SURELY_QUICK_STEPS = 20_000_000
_DESCENDANT = re.compile(r"[^\s>+~,(]\s+(?=[^\s>+~,)])")
_TRIAL = (
    "import sys; from selectolax.lexbor import LexborHTMLParser as Parser;"
    "Parser(sys.stdin.buffer.read()).css(sys.argv[1])"
)


def outermost_matches(tree: LexborHTMLParser, html: str, select: str) -> list[LexborNode]:
    if _may_be_slow(tree, html, select):
        _try_in_another_process(html, select)
    try:
        matches = tree.css(select)
    except (SelectolaxError, ValueError) as error:
        raise ContentError(f"SELECT {select!r} is not a CSS selector") from error
    covered: set[int] = set()
    outermost = []
    for match in matches:
        if match.mem_id not in covered:
            outermost.append(match)
            covered.update(node.mem_id for node in match.traverse())
    return outermost


def _may_be_slow(tree: LexborHTMLParser, html: str, select: str) -> bool:
    """Bounds the work of a matcher that backtracks over ancestors and siblings."""
    tags, searches = html.count("<"), select.lower().count(":has(")
    upward = len(_DESCENDANT.findall(select)) + searches
    sideways = select.count("~") + select.lower().count(":nth-")
    if tags ** (1 + upward + sideways) <= _SURELY_QUICK_STEPS:
        return False
    depth = width = 0
    level = [tree.root] if tree.root else []
    while level:
        families = [list(node.iter()) for node in level]
        depth, width = depth + 1, max(width, *map(len, families))
        level = [child for family in families for child in family]
    steps = tags * comb(depth + upward, upward) * comb(width + sideways, sideways)
    return steps > _SURELY_QUICK_STEPS


def _try_in_another_process(html: str, select: str) -> None:
    # The matcher is C code, which nothing in this process could interrupt.
    try:
        subprocess.run(
            [sys.executable, "-P", "-c", _TRIAL, select.replace("\0", "")],
            input=html.encode(errors="replace"),
            capture_output=True,
            timeout=_TIME_LIMIT,
        )
    except subprocess.TimeoutExpired:
        raise ContentError(f"SELECT {select!r} took more than {_TIME_LIMIT:g} s") from None
