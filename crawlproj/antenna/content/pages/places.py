"""Names an element by a short CSS selector that outlasts edits elsewhere in the page."""

import re
from collections import Counter
from functools import lru_cache

from crawlproj.antenna.content.pages.elements import BOXES, Element, ElementTree

# A name with a longer number in it, or in the style of a CSS generator, will not last.
_STABLE = re.compile(
    r"(?!(?:css|sc|jsx|svelte|is|has)-|.{40})(?:[a-z]++|[A-Z][a-z]{2,}+)"
    r"(?:[_-]++[a-z]*+|[A-Z][a-z]{3,}+)*+\d?"
)
_TAG = re.compile(r"[a-z][a-z0-9-]*")
_MOST_CLASSES = 6


def is_stable(name: str) -> bool:
    """Whether an id or a class is likely to last. Such a name needs no escaping."""
    return bool(_STABLE.fullmatch(name))


class Places:
    def __init__(self, tree: ElementTree) -> None:
        self._ids = tree.ids
        self._counts: Counter[str] = Counter()
        for element in tree.elements:
            if element.tag in BOXES:
                self._counts.update(_selectors(element.tag, element.get("class")))
        self._steps: dict[Element, str] = {}

    def of(self, element: Element) -> str:
        if not element.place:
            element.place = self._found(element)
        return element.place

    def _found(self, element: Element) -> str:
        name = element.get("id")
        if self._ids[name] == 1 and _STABLE.fullmatch(name):
            return f"#{name}"
        if element.parent is None or (element.tag == "main" and self._counts["main"] == 1):
            return element.tag
        named = _selectors(element.tag, element.get("class"))[-1]
        if "." in named and self._counts[named] == 1:
            return named
        if element not in self._steps:
            self._name_children(element.parent)
        return f"{self.of(element.parent)} > {self._steps[element]}"

    def _name_children(self, parent: Element) -> None:
        children = [(each, _selectors(each.tag, each.get("class"))) for each in parent.elements()]
        counts = Counter(selector for _, selectors in children for selector in selectors)
        seen: Counter[str] = Counter()
        for child, selectors in children:
            seen[child.tag] += 1
            step = selectors[-1]
            self._steps[child] = (
                step if counts[step] == 1 else f"{step}:nth-of-type({seen[child.tag]})"
            )


@lru_cache(maxsize=4096)
def _selectors(tag: str, classes: str) -> tuple[str, ...]:
    """The simple selectors that match an element. The last is the one that names it."""
    tag = tag if _TAG.fullmatch(tag) else "*"
    names = dict.fromkeys(filter(_STABLE.fullmatch, classes.split()[:_MOST_CLASSES]))
    return (tag, *(f"{tag}.{name}" for name in reversed(names)))
