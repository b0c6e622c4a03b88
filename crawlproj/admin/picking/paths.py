"""Finds a block's element in a page, and names it by what outlasts the page's updates."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawlproj.admin.picking.sample import Fields, SampleBlock, squeezed
from crawlproj.antenna.content.model import Reason
from crawlproj.antenna.content.pages.elements import BOXES, ElementTree
from crawlproj.antenna.content.pages.places import is_stable
from crawlproj.antenna.content.pages.walking import lines_in
from crawlproj.antenna.content.selectors.narrowing import outermost_matches
from crawlproj.antenna.content.selectors.syntax import SelectorKind
from crawlproj.documents.parse import parse

# These move to another element, or go, when an item is added or the theme is adjusted.
_PASSING = re.compile(
    r"(?:^|[_-])(?:active|current|selected|first|last|odd|even|new|open|hidden|sticky|clearfix)$"
    r"|^(?:align|category-|tag-|status-|col-)|\d"
)
_LANDMARKS = frozenset("body main header footer aside nav".split())
_GROUPS = {
    **dict.fromkeys(("ul", "ol", "dl"), "list"),
    "table": "table",
    **dict.fromkeys("section article aside nav header footer main form div".split(), "section"),
}
_MOST_CLASSES, _MOST_ANCHORS, _MOST_TWINS = 6, 4, 200


class Step(NamedTuple):
    tag: str
    id: str = ""
    name: str = ""
    position: int = 0
    is_child: bool = False

    @property
    def css(self) -> str:
        own = f"#{self.id}" if self.id else f"{self.tag}.{self.name}" if self.name else self.tag
        position = "child" if self.tag == "*" else "of-type"
        own += f":nth-{position}({self.position})" if self.position else ""
        return f"> {own}" if self.is_child else own

    @property
    def xpath(self) -> str:
        own = self.tag + (f"[{self.position}]" if self.position else "")
        if self.id:
            own += f"[@id='{self.id}']"
        elif self.name:
            own += f"[contains(concat(' ', normalize-space(@class), ' '), ' {self.name} ')]"
        return ("/" if self.is_child else "//") + own


Path = tuple[Step, ...]


def written(path: Path, kind: SelectorKind = SelectorKind.CSS) -> str:
    if kind is SelectorKind.XPATH:
        return "".join(step.xpath for step in path)
    return " ".join(step.css for step in path)


def lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    """The element and its ancestors, up to the body."""
    while node is not None and node.tag != "html":
        yield node
        node = node.parent


def narrowed(node: LexborNode, block: SampleBlock) -> LexborNode:
    """A line that stands loose in a wrapper, as a skip link does, may have an inline element."""
    text = squeezed(block.text)
    if squeezed(node.text()) == text:
        return node
    inner = (each for each in node.iter() if each.tag not in BOXES and each.is_element_node)
    return next((each for each in inner if squeezed(each.text()) == text), node)


class Markup:
    """One HTML document, as SELECT and DROP see it."""

    def __init__(self, html: str) -> None:
        self._html, self._tree = html, parse(html, copies=2)
        self._texts: list[tuple[str, str]] = []
        self._paths: dict[int, Path] = {}
        if self._tree.body:
            found = lines_in(ElementTree(self._tree.body), whole=True)
            self._texts = [(squeezed(each.text), each.place) for each in found.lines]
            self._texts += [(squeezed(each.text), each.place) for each in found.set_aside]

    def at(self, place: str) -> LexborNode | None:
        place = re.sub(r"\Aframe:nth-of-type\(\d+\) > ", "", place)
        return self._tree.css_first(place) if place else None

    def has_text(self, text: str) -> bool:
        text = squeezed(text)
        return any(text in each for each, _ in self._texts)

    def find(self, block: SampleBlock, fields: Fields) -> LexborNode | None:
        """A place is that in the page as the rules left it, so the text has to confirm it."""
        text = squeezed(block.text)
        selected, dropped = (self.matched(fields.get(key, "")) for key in ("SELECT", "DROP"))
        own = None if selected or dropped else self.at(block.place)

        def fits(node: LexborNode) -> bool:
            above = {each.mem_id for each in lineage(node)}
            if above & dropped or block.reason is Reason.DROP:
                return bool(above & dropped) and block.reason is Reason.DROP
            is_outside = bool(selected) and not above & selected
            return is_outside == (block.reason is Reason.NOT_SELECTED)

        for nodes in self._holders(text):
            found = list(islice(filter(fits, nodes), _MOST_TWINS))
            if own is not None and any(each.mem_id == own.mem_id for each in found):
                return narrowed(own, block)
            if found:
                return narrowed(found[min(block.twins, len(found) - 1)], block)
        return own

    def _holders(self, text: str) -> Iterator[Iterator[LexborNode]]:
        if not text:
            return
        yield filter(None, (self.at(place) for each, place in self._texts if each == text))
        holders = [each for each in self._tree.css("body *") if text in squeezed(each.text())]
        outer = {each.parent.mem_id for each in holders if each.parent}
        yield (each for each in holders if each.mem_id not in outer)
        yield filter(None, (self.at(place) for each, place in self._texts if text in each))

    def matched(self, selector: str) -> set[int]:
        if selector.strip().startswith("$"):
            return set()
        return {each.mem_id for each in outermost_matches(self._tree, self._html, selector)}

    def path(self, node: LexborNode) -> Path:
        """It matches this element alone. Positions are the last resort."""
        if node.mem_id not in self._paths:
            self._paths[node.mem_id] = self._named(node) or self._by_parent(node)
        return self._paths[node.mem_id]

    def _named(self, node: LexborNode) -> Path | None:
        if path := self._alone(node):
            return path
        anchors = filter(None, map(self._alone, lineage(node.parent)))
        # A bare tag that is alone in a wide part today will not stay so.
        steps = [step for step in _steps(node) if step.name or step.tag in _GROUPS]
        paths = ((*anchor, step) for anchor in islice(anchors, _MOST_ANCHORS) for step in steps)
        return next(
            (path for path in paths if path[-1] != Step("div") and self._is_one(path)), None
        )

    def _alone(self, node: LexborNode) -> Path | None:
        steps = (step for step in _steps(node) if step.id or step.name or step.tag in _LANDMARKS)
        return next(((step,) for step in steps if self._is_one((step,))), None)

    def _by_parent(self, node: LexborNode) -> Path:
        if node.parent is None or node.tag in ("body", "html"):
            return (Step(node.tag or "*"),)
        above = self.path(node.parent)
        steps = [step._replace(is_child=True) for step in _steps(node)]
        if step := next((step for step in steps if self._is_one((*above, step))), None):
            return (*above, step)
        tag = steps[-1].tag
        peers = [x.mem_id for x in node.parent.iter() if x.is_element_node and tag in ("*", x.tag)]
        return (*above, steps[-1]._replace(position=peers.index(node.mem_id) + 1))

    def _is_one(self, path: Path) -> bool:
        return len(self._tree.css(written(path))) == 1

    def like(self, node: LexborNode) -> Path | None:
        """For the same part of each item in a list."""
        path = self.path(node)
        loose = tuple(step._replace(position=0) for step in path)
        return loose if loose != path else None


def _steps(node: LexborNode) -> list[Step]:
    """From the most lasting to the bare tag."""
    tag = node.tag if re.fullmatch(r"[a-z][a-z0-9-]*", node.tag or "") else None
    tag, own = tag or "*", node.attributes.get("id") or ""
    names = (node.attributes.get("class") or "").split()
    names = [name for name in names if is_stable(name) and not _PASSING.search(name)]
    steps = [Step(tag, name=name) for name in names[:_MOST_CLASSES]]
    return [*([Step(tag, id=own)] if is_stable(own) else []), *steps, Step(tag)]


def groups_around(node: LexborNode) -> Iterator[tuple[str, LexborNode]]:
    """The enclosing lists, tables and sections that hold more than the last, from the inside."""
    size = len(squeezed(node.text()))
    for each in lineage(node.parent):
        is_group = each.tag in _GROUPS
        more = len(squeezed(each.text())) if is_group else 0
        # A list with one item today will have more.
        if is_group and (more > size or _GROUPS[each.tag or ""] != "section"):
            size = more
            yield _GROUPS[each.tag or ""], each
