"""Puts each tab's label above its panel. A page writes all the labels first, in one strip."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from crawlproj.documents.boxes import Appearance, HtmlBlock
from crawlproj.documents.nearby import class_of, first_children, first_elements
from crawlproj.documents.outline import tidy
from crawlproj.documents.walk import Walk

_MOST_TABS = 50
_LONGEST_LABEL = 100
_LARGEST_STRIP, _LARGEST_LABEL = 400, 30
# How far above its panels a strip may stand, and how many elements before them.
_HIGHEST, _FARTHEST = 3, 3
# Looking for labels ends after this many groups of panels in one page.
_MOST_GROUPS = 500
_TAB_NAME = re.compile(r"(?:(?<![a-zA-Z])[tT]|(?<=[a-z])T)ab(?!le|ul|oo|ak|ac)")
_PANEL_TAGS = ("div", "section", "article", "li")
_REFERENCES = ("aria-controls", "data-bs-target", "data-target", "data-tab", "href")
# From the surest sign of a label to the least.
_LABEL_TAGS = ("label", "button", "li", "a")


def with_tab_labels(blocks: list[HtmlBlock]) -> list[HtmlBlock]:
    """A label is written if its panel is, whether or not the strip was among the blocks."""
    tabs = _Tabs()
    around = [tabs.panels_around(block.element) for block in blocks]
    if not tabs.labels:
        return blocks
    shown = {panel for panels in around for panel in panels}
    label_of = {
        node.mem_id: panel
        for panel in shown
        for node in tabs.labels[panel].traverse(include_text=True)
    }
    found: list[HtmlBlock] = []
    for place, (block, panels) in enumerate(zip(blocks, around, strict=True)):
        for panel in panels:
            if panel in shown:
                shown.remove(panel)
                found.append(_as_block(tabs.labels[panel], tabs.panels[panel]))
        owners = {label_of.get(node.mem_id) for node in block.nodes if not node.is_empty_text_node}
        if None in owners:
            found.append(block)
        elif len(owners) == 1 and owners <= set(*around[place + 1 : place + 2]):
            # It already stands above its panel, as in an accordion, and may be a heading.
            shown -= owners
            found.append(block)
    return found


def _as_block(label: LexborNode, panel: LexborNode) -> HtmlBlock:
    text = _text(label)
    return HtmlBlock(text, panel, [panel], False, appearance=Appearance({panel.mem_id: text}))


class _Tabs:
    """The panels around the blocks that it is asked about, and their labels, by `mem_id`."""

    def __init__(self) -> None:
        self.panels: dict[int, LexborNode] = {}
        self.labels: dict[int, LexborNode] = {}
        self._around: dict[int, tuple[int, ...]] = {}
        self._tried: set[int] = set()
        self._groups = 0

    def panels_around(self, node: LexborNode | None) -> tuple[int, ...]:
        unknown = []
        while node is not None and node.mem_id not in self._around:
            unknown.append(node)
            node = node.parent
        panels = () if node is None else self._around[node.mem_id]
        for element in reversed(unknown):
            key = element.mem_id
            if element.tag in _PANEL_TAGS:
                self._look_at(element)
            if key in self.labels:
                panels += (key,)
            self._around[key] = panels
        return panels

    def _look_at(self, element: LexborNode) -> None:
        if self._groups >= _MOST_GROUPS:
            return
        if element.mem_id not in self._tried and _may_be_panel(element):
            siblings = first_children(element.parent, 4 * _MOST_TABS)
            group = [each for each in siblings if _is_like(each, element)]
            self._tried.update(each.mem_id for each in group)
            self._label(group)
        if element.mem_id not in self.labels and _may_hold_panels(element):
            children = first_children(element, 4 * _MOST_TABS)
            self._label([each for each in children if each.tag in _PANEL_TAGS])

    def _label(self, group: list[LexborNode]) -> None:
        self._groups += 1
        for each, label in _pairs(group) if group else ():
            if 0 < len(_text(label)) <= _LONGEST_LABEL:
                self.panels[each.mem_id], self.labels[each.mem_id] = each, label


def _may_be_panel(element: LexborNode) -> bool:
    get = element.attributes.get
    if role := get("role"):
        return role == "tabpanel"
    names = f"{get('class') or ''} {get('id') or ''}"
    return "ab" in names and _names_a_tab(names[:200])


def _may_hold_panels(element: LexborNode) -> bool:
    """Panels need no name of their own after radio buttons, or in a box after a strip of tabs."""
    first = element.first_child
    if first is not None and first.is_text_node:
        first = first.next
    if first is not None and first.tag == "input":
        return first.attrs.get("type") == "radio"
    before = element.prev
    if before is not None and before.is_text_node:
        before = before.prev
    return (
        before is not None
        and before.is_element_node
        and "ab" in (names := class_of(before))
        and _names_a_tab(names[:200])
    )


@lru_cache(maxsize=1024)
def _names_a_tab(names: str) -> bool:
    return _TAB_NAME.search(names) is not None


def _is_like(element: LexborNode, panel: LexborNode) -> bool:
    if element.tag != panel.tag or element.attrs.get("role") != panel.attrs.get("role"):
        return False
    ours, theirs = set(class_of(panel).split()), set(class_of(element).split())
    return bool(panel.attrs.get("role") or ours & theirs or not (ours and theirs))


def _pairs(panels: list[LexborNode]) -> list[tuple[LexborNode, LexborNode]]:
    """Panels with their labels: by what a label points to, or else by their order."""
    before = [next(_preceding(panel), None) for panel in panels]
    if len(panels) > 1 and all(each is not None and each.tag == "label" for each in before):
        return [(panel, label) for panel, label in zip(panels, before, strict=True) if label]
    for strip in _strips(panels[0]):
        if pairs := _by_reference(panels, strip) or _by_order(panels, strip):
            return pairs
    return []


def _preceding(element: LexborNode) -> Iterator[LexborNode]:
    node = element.prev
    while node is not None:
        if node.is_element_node and node.tag not in ("input", "script", "style"):
            yield node
        node = node.prev


def _strips(panel: LexborNode) -> Iterator[list[LexborNode]]:
    """The elements of each thing before the panel that may hold the labels, the nearest first."""
    node: LexborNode | None = panel
    for _ in range(_HIGHEST):
        if node is None:
            return
        before = list(islice(_preceding(node), _MOST_TABS))
        if before and before[0].tag in ("label", "button"):
            yield [each for each in reversed(before) if each.tag == before[0].tag]
        for each in before[:_FARTHEST]:
            if len(elements := first_elements(each, _LARGEST_STRIP)) < _LARGEST_STRIP:
                yield elements
        node = node.parent


def _by_reference(
    panels: list[LexborNode], strip: list[LexborNode]
) -> list[tuple[LexborNode, LexborNode]]:
    by_id, by_target = {}, {}
    for element in strip:
        get = element.attributes.get
        if name := get("id"):
            by_id[name] = element
        for target in filter(None, map(get, _REFERENCES)):
            by_target[target.removeprefix("#")] = element
    # A table of contents points to its sections too.
    if not any(map(_is_named_tab, strip[:_LARGEST_LABEL])) and len(by_target) != len(panels):
        return []
    labels = (
        by_target.get(panel.id or "") or by_id.get(panel.attrs.get("aria-labelledby") or "")
        for panel in panels
    )
    return [(panel, label) for panel, label in zip(panels, labels, strict=True) if label]


def _by_order(
    panels: list[LexborNode], strip: list[LexborNode]
) -> list[tuple[LexborNode, LexborNode]]:
    if len(panels) < 2:
        return []
    labels = [each for each in strip if each.attrs.get("role") == "tab"]
    if not labels and (strip[0].tag == "label" or any(map(_is_named_tab, strip))):
        of_tag = ([each for each in strip if each.tag == tag] for tag in _LABEL_TAGS)
        labels = next(filter(None, of_tag), first_children(strip[0], _MOST_TABS))
    if len(labels) != len(panels) or any(map(_leads_away, strip)):
        return []
    return list(zip(panels, labels, strict=True))


def _is_named_tab(element: LexborNode) -> bool:
    get = element.attributes.get
    names = (get(key) or "" for key in ("class", "role", "data-toggle", "data-bs-toggle"))
    return _names_a_tab(" ".join(names)[:200])


def _leads_away(element: LexborNode) -> bool:
    """A menu may be drawn as tabs."""
    href = element.attrs.get("href") or "#"
    return element.attrs.get("role") != "tab" and not href.startswith(("#", "javascript:"))


def _text(label: LexborNode) -> str:
    elements = first_elements(label, _LARGEST_LABEL)
    if len(elements) == _LARGEST_LABEL:
        return ""
    # A label may hold its text twice, for two sizes of screen.
    texts = dict.fromkeys(block.text for block in Walk(label).run().blocks)
    pictured = (each.attrs.get("alt") or each.attrs.get("aria-label") for each in elements)
    return tidy(" ".join(texts) or next(filter(None, pictured), ""))
