"""A page's visible elements, each with the amount of text and links in it."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode

from crawlproj.documents.kinds import BOX, PRE, TAGS_BY_KIND

PREFORMATTED = frozenset({*TAGS_BY_KIND[PRE].split(), "textarea"})
BOXES = frozenset({*TAGS_BY_KIND[BOX].split(), *PREFORMATTED, "marquee", "option", "optgroup"})
HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}
_CONTROLS = frozenset({"a", "button", "select", "label", "input"})
_UNSEEN = frozenset(
    """-comment audio canvas datalist head iframe link meta noembed noscript rp rt script style
    template title video""".split()
)
_BUTTON_TYPES = ("submit", "button", "reset")
# Python's stack is finite, and unclosed tags nest without end.
_DEEPEST = 150
_LONGEST_NAMES = 300
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


class Element:
    """One element without what a browser does not show.

    The labels of buttons and pictures are among its children, as text.
    """

    __slots__ = (
        "attributes children is_control length linked links names parent place start tag".split()
    )

    def __init__(self, tag: str, attributes: dict[str, str | None], parent: "Element | None"):
        self.tag, self.attributes, self.parent = tag, attributes, parent
        self.children: list[Element | str] = []
        # In characters: before it, in it, and in its links and controls.
        self.start = self.length = self.linked = 0
        self.links = 0
        self.place = ""
        # Its classes and its id, each as words joined by "-".
        self.names = _names(attributes.get("class"), attributes.get("id")) if attributes else ()
        self.is_control = tag in _CONTROLS and (tag != "a" or "href" in attributes)

    def get(self, name: str) -> str:
        return self.attributes.get(name) or ""

    @property
    def plain(self) -> int:
        return self.length - self.linked

    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]

    def descendants(self) -> Iterator["Element"]:
        waiting = self.elements()[::-1]
        while waiting:
            yield (element := waiting.pop())
            waiting += element.elements()[::-1]

    def ancestors(self) -> Iterator["Element"]:
        element = self.parent
        while element:
            yield element
            element = element.parent

    def text(self) -> str:
        parts = [each if isinstance(each, str) else each.text() for each in self.children]
        return " ".join(" ".join(parts).split())


class ElementTree:
    def __init__(self, body: LexborNode) -> None:
        self.elements: list[Element] = []
        self.ids: Counter[str] = Counter()
        self._length = 0
        self.root = self._built(body, body.tag or "", None, 0)

    def _built(self, node: LexborNode, tag: str, parent: Element | None, depth: int) -> Element:
        element = Element(tag, attributes := node.attributes, parent)
        self.elements.append(element)
        element.start = self._length
        if name := attributes.get("id"):
            self.ids[name] += 1
        if tag == "svg" and (use := node.css_first("use")):
            symbol = use.attributes.get("href") or use.attributes.get("xlink:href") or ""
            attributes["data-icon"] = symbol.rpartition("#")[2]
        if tag in ("img", "input", "svg", "area", "optgroup"):
            self._add(element, _label(node, element))
        if depth == _DEEPEST:
            self._flatten(node, element)
        elif tag != "svg":
            self._fill(node, element, depth)
        if self._length == element.start and attributes and _is_labelled_icon(element):
            self._add(element, f" {element.get('aria-label') or element.get('title')} ")
        element.length = self._length - element.start
        if element.is_control:
            element.linked, element.links = element.length, int(tag == "a")
        return element

    def _fill(self, node: LexborNode, element: Element, depth: int) -> None:
        child = node.first_child
        while child is not None:
            tag = child.tag or ""
            if tag == "-text":
                element.children.append(text := child.text_content or "")
                self._length += len(text.strip())
            elif tag not in _UNSEEN:
                element.children.append(inner := self._built(child, tag, element, depth + 1))
                element.linked += inner.linked
                element.links += inner.links
            elif tag in ("iframe", "video", "audio"):
                element.children.append(_player(child, tag, element))
            child = child.next

    def _flatten(self, node: LexborNode, element: Element) -> None:
        for inner in node.traverse(include_text=True):
            if inner.tag in BOXES or inner.tag == "br":
                element.children.append(Element("br", {}, element))
            elif inner.tag == "-text" and inner.parent and inner.parent.tag not in _UNSEEN:
                self._add(element, inner.text_content or "")
            elif inner.tag in ("img", "input"):
                self._add(element, _label(inner, Element(inner.tag, inner.attributes, None)))

    def _add(self, element: Element, text: str) -> None:
        element.children.append(text)
        self._length += len(text.strip())


def _player(node: LexborNode, tag: str, parent: Element) -> Element:
    """Without its children, which are for browsers that cannot show it."""
    source = node.css_first("source[src]")
    given = {"src": source.attributes["src"]} if source else {}
    return Element(tag, given | node.attributes, parent)


def _label(node: LexborNode, element: Element) -> str:
    if element.tag == "svg":
        # A drawing may be all that a cell says: a tick or a cross.
        named = node.css("title, text")
        return f" {element.get('aria-label') or ' '.join(each.text() for each in named)} "
    kind = element.get("type").lower()
    is_shown = kind in _BUTTON_TYPES or (kind != "hidden" and "readonly" in element.attributes)
    label = element.get("value") if is_shown else element.get("alt") or element.get("label")
    return f" {label} " if label else ""


def _is_labelled_icon(element: Element) -> bool:
    is_icon = element.tag in ("i", "span", "img", "td", "button") or element.get("role") == "img"
    return is_icon and bool(element.get("aria-label") or element.get("title"))


@lru_cache(maxsize=4096)
def _names(classes: str | None, id_: str | None) -> tuple[str, ...]:
    written = f"{classes or ''} {id_ or ''}"[:_LONGEST_NAMES]
    return tuple("-".join(_WORD.findall(name)).lower() for name in written.split())
