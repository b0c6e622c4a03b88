"""Tells text that a reader can open (accordions, tabs, "read more") from text that stays hidden."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlproj.documents.patterns import lazy_pattern

_PANEL_NAME = lazy_pattern(
    r"accordion|collaps|toggle|answer|faq|spoiler|expand|(?<![a-z])(?:tabs?|more)(?![a-z])"
    r"|tab(?:pane|content)|readmore|tsuzuki|tuduki",
    re.IGNORECASE,
)
_POINTERS = "aria-controls", "data-target", "data-bs-target"
_OPENER_TAGS = frozenset("button dt h2 h3 h4 h5 h6 label summary".split())
_LONGEST_NAME = 300
# An opener is a short line. This bounds the search for one.
_MOST_NODES = 8


class Folds:
    """Judges the hidden elements of one page."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree

    def can_open(self, element: LexborNode) -> bool:
        get = element.attributes.get
        if get("role") in ("dialog", "alertdialog", "alert", "status", "menu", "tooltip"):
            return False
        return bool(
            get("hidden") == "until-found"
            or get("role") in ("tabpanel", "region")
            or _PANEL_NAME.search(f"{get('id') or ''} {get('class') or ''}"[:_LONGEST_NAME])
            or _has_opener(element)
            or (get("id") and get("id") in self._targets)
        )

    @cached_property
    def _targets(self) -> set[str]:
        controls = self._tree.css(",".join(f"[{name}]" for name in _POINTERS))
        values = (each.attrs.get(name) or "" for each in controls for name in _POINTERS)
        # A list of links into the page is a strip of tabs if what they lead to is hidden.
        tabs = (each.attrs.get("href") or "" for each in self._tree.css('li > a[href^="#"]'))
        return {word.lstrip("#") for value in (*values, *tabs) for word in value.split()}


def _has_opener(element: LexborNode) -> bool:
    before = next(_neighbours(element, "prev"), None)
    if before is not None and before.tag in _OPENER_TAGS:
        return True
    after = next(_neighbours(element, "next"), None)
    lines = (line for line in (before, after) if line is not None)
    return any(_is_switch(node) for line in lines for node in islice(line.traverse(), _MOST_NODES))


def _neighbours(element: LexborNode, side: str) -> Iterator[LexborNode]:
    node = element
    for _ in range(_MOST_NODES):
        if (node := getattr(node, side)) is None:
            return
        if node.is_element_node and node.tag not in ("br", "script", "style"):
            yield node


def _is_switch(node: LexborNode) -> bool:
    if not node.is_element_node:
        return False
    attributes = node.attributes
    href = attributes.get("href") or ""
    return (
        "aria-expanded" in attributes
        or "onclick" in attributes
        or href.startswith(("#", "javascript:"))
        or (node.tag == "button" and attributes.get("type") != "submit")
    )
