"""Puts each tab's label above its panel. A page writes all the labels first, in one strip."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from crawlproj.documents.boxes import Appearance, HtmlBlock
from crawlproj.documents.kinds import HEADINGS
from crawlproj.documents.nearby import class_of, first_children, first_elements
from crawlproj.documents.outline import tidy
from crawlproj.documents.walk import TreeWalk
from crawlproj.maintext.places import CONTAINERS

_MOST_TABS = 50
_LONGEST_LABEL = 100
_LARGEST_STRIP, _LARGEST_LABEL = 400, 30
# How far above its panels a strip may stand, and how many elements before them.
_HIGHEST, _FARTHEST = 3, 3
# Looking for labels ends after this many groups of panels in one page.
_MOST_GROUPS = 500
_TAB_NAME = re.compile(r"(?:(?<![a-zA-Z])[tT]|(?<=[a-z])T)ab(?!le|ul|oo|ak|ac)")
_REFERENCES = ("aria-controls", "data-bs-target", "data-target", "data-tab", "href")
_STRIPS = frozenset(("ul", "ol", "nav", "div"))
# From the surest sign of a label to the least.
_LABEL_TAGS = ("label", "button", "li", "a")


class Tabs:
    """The panels among some elements, and their labels, by the panel's `mem_id`."""

    def __init__(self, containers: list[LexborNode]) -> None:
        self._panels: dict[int, LexborNode] = {}
        self._labels: dict[int, LexborNode] = {}
        self._around: dict[int, tuple[int, ...]] = {}
        for group in islice(_groups(containers), _MOST_GROUPS):
            for panel, label in _pairs(group) if group else ():
                if 0 < len(_text(label)) <= _LONGEST_LABEL:
                    self._panels[panel.mem_id], self._labels[panel.mem_id] = panel, label

    def __bool__(self) -> bool:
        return bool(self._labels)

    def labelled(self, blocks: list[HtmlBlock]) -> Iterator[HtmlBlock]:
        """A label is written if its panel is, whether or not the strip is among the blocks."""
        around = [self._panels_around(block.element) for block in blocks]
        unlabelled = {panel for panels in around for panel in panels}
        panel_of = {
            node.mem_id: panel
            for panel in unlabelled
            for node in self._labels[panel].traverse(include_text=True)
        }
        for block, panels, next_panels in zip(blocks, around, [*around[1:], ()], strict=False):
            for panel in panels:
                if panel in unlabelled:
                    unlabelled.remove(panel)
                    yield _as_block(self._labels[panel], self._panels[panel])
            nodes = (node for node in block.nodes if not node.is_empty_text_node)
            labelled = {panel_of.get(node.mem_id) for node in nodes}
            if None in labelled:
                yield block
            elif len(labelled) == 1 and labelled <= set(next_panels) and _is_heading(block):
                # It already stands above its panel, as in an accordion.
                unlabelled -= labelled
                yield block

    def _panels_around(self, node: LexborNode | None) -> tuple[int, ...]:
        unknown = []
        while node is not None and node.mem_id not in self._around:
            unknown.append(node.mem_id)
            node = node.parent
        panels = () if node is None else self._around[node.mem_id]
        for key in reversed(unknown):
            if key in self._labels:
                panels += (key,)
            self._around[key] = panels
        return panels


def _is_heading(block: HtmlBlock) -> bool:
    return block.element.tag in HEADINGS


def _as_block(label: LexborNode, panel: LexborNode) -> HtmlBlock:
    text = _text(label)
    return HtmlBlock(text, panel, [panel], False, appearance=Appearance({panel.mem_id: text}))


def _groups(containers: list[LexborNode]) -> Iterator[list[LexborNode]]:
    """Sets of siblings that may be panels."""
    tried: set[int] = set()
    parents: set[int] = set()
    in_a_row: set[int] = set()
    for element in containers:
        parent = element.parent
        if parent is not None and parent.mem_id not in parents and element.tag != "li":
            parents.add(parent.mem_id)
            for group in _after_strips(parent):
                in_a_row.update(each.mem_id for each in group)
                yield group
        if in_a_row and element.mem_id in in_a_row:
            continue
        if _may_be_panel(element) and element.mem_id not in tried:
            siblings = first_children(element.parent, 4 * _MOST_TABS)
            group = [each for each in siblings if _is_like(each, element)]
            tried.update(each.mem_id for each in group)
            yield group
        if _may_hold_panels(element):
            children = first_children(element, 4 * _MOST_TABS)
            yield [each for each in children if each.tag in CONTAINERS]


def _after_strips(parent: LexborNode) -> Iterator[list[LexborNode]]:
    """Boxes need no name of their own if the strip before them points to them or counts them."""
    children = first_children(parent, 4 * _MOST_TABS)
    if len(children) < 3:
        return
    tags = [each.tag for each in children]
    for index, strip in enumerate(children[:-2]):
        if not (tags[index] in _STRIPS and tags[index + 1] in CONTAINERS):
            continue
        if not _is_strip(strip, parent):
            continue
        elements = first_elements(strip, _LARGEST_STRIP)
        boxes = [each for each in children[index + 1 :] if each.tag in CONTAINERS]
        targets = _by_target(elements)
        group = [each for each in boxes if each.id and each.id in targets]
        if not group:
            group = _alike(children[index + 1 :])
            inner = [
                each for each in first_children(group[0], _MOST_TABS) if each.tag in CONTAINERS
            ]
            if not _by_order(group, elements) or (
                # The first of some nameless boxes may hold the panels.
                not class_of(group[0]) and _by_order(inner, elements)
            ):
                continue
        if len(group) > 1:
            yield group


def _is_strip(element: LexborNode, parent: LexborNode) -> bool:
    inner = element.first_child
    while inner is not None and not inner.is_element_node:
        inner = inner.next
    return (
        _is_named_tab(element)
        or (inner is not None and _is_named_tab(inner))
        or (element.tag == "ul" and _is_named_tab(parent))
    ) and element.attributes.get("role") != "tabpanel"


def _alike(elements: list[LexborNode]) -> list[LexborNode]:
    """The first element and those right after it that share a class with it, or its lack of one."""
    tag, names = elements[0].tag, set(class_of(elements[0]).split() or [""])
    return list(
        takewhile(
            lambda each: each.tag == tag and names & set(class_of(each).split() or [""]), elements
        )
    )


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
        return first.attributes.get("type") == "radio"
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
    if element.tag != panel.tag or element.attributes.get("role") != panel.attributes.get("role"):
        return False
    ours, theirs = set(class_of(panel).split()), set(class_of(element).split())
    return bool(panel.attributes.get("role") or ours & theirs or not (ours and theirs))


def _pairs(panels: list[LexborNode]) -> list[tuple[LexborNode, LexborNode]]:
    """Panels with their labels: by what a label points to, or else by their order."""
    before = [next(_preceding(panel), None) for panel in panels]
    if len(panels) > 1 and all(each is not None and each.tag == "label" for each in before):
        return [(panel, label) for panel, label in zip(panels, before, strict=True) if label]
    for strip in _strips(panels[0]):
        if pairs := _by_reference(panels, strip) or _by_order(panels, strip):
            return [] if _is_table_of_contents(pairs) else pairs
    return []


def _is_table_of_contents(pairs: list[tuple[LexborNode, LexborNode]]) -> bool:
    """Its links repeat the headings of sections that are all in view, however it is drawn."""
    for panel, label in pairs:
        get = panel.attributes.get
        is_hidden = "hidden" in panel.attributes or "none" in (get("style") or "")
        if is_hidden or get("role") == "tabpanel" or "pane" in class_of(panel):
            return False
        heading = next((each for each in first_elements(panel, 4) if each.tag in HEADINGS), None)
        title, text = _text(heading) if heading else "", _text(label)
        if not title or not (text in title or title in text):
            return False
    return True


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
    if not any(panel.id or "aria-labelledby" in panel.attributes for panel in panels):
        return []
    by_id = {element.id: element for element in strip if element.id}
    by_target = _by_target(strip)
    # A table of contents points to its sections too.
    if not any(map(_is_named_tab, strip[:_LARGEST_LABEL])) and len(by_target) != len(panels):
        return []
    labels = (
        (panel.id and by_target.get(panel.id))
        or by_id.get(panel.attributes.get("aria-labelledby") or "")
        for panel in panels
    )
    return [(panel, label) for panel, label in zip(panels, labels, strict=True) if label]


def _by_target(strip: list[LexborNode]) -> dict[str, LexborNode]:
    return {
        target.removeprefix("#"): element
        for element in strip
        for target in filter(None, map(element.attributes.get, _REFERENCES))
    }


def _by_order(
    panels: list[LexborNode], strip: list[LexborNode]
) -> list[tuple[LexborNode, LexborNode]]:
    if len(panels) < 2:
        return []
    labels = [each for each in strip if each.attributes.get("role") == "tab"]
    if not labels and (strip[0].tag == "label" or any(map(_is_named_tab, strip))):
        of_tag = ([each for each in strip if each.tag == tag] for tag in _LABEL_TAGS)
        labels = next(filter(None, of_tag), first_children(strip[0], _MOST_TABS))
    if len(labels) != len(panels) or any(map(_leads_away, strip)):
        return []
    return list(zip(panels, labels, strict=True))


def _is_named_tab(element: LexborNode) -> bool:
    get = element.attributes.get
    names = f"{get('role')} {get('data-toggle')} {get('data-bs-toggle')} {get('id')} {get('class')}"
    return "ab" in names and _names_a_tab(names[:200])


def _leads_away(element: LexborNode) -> bool:
    """A menu may be drawn as tabs."""
    href = element.attributes.get("href") or "#"
    return element.attributes.get("role") != "tab" and not href.startswith(("#", "javascript:"))


def _text(label: LexborNode) -> str:
    elements = first_elements(label, _LARGEST_LABEL)
    if len(elements) == _LARGEST_LABEL:
        return ""
    # A label may hold its text twice, for two sizes of screen.
    texts = dict.fromkeys(block.text for block in TreeWalk(label).run().blocks)
    pictured = (
        each.attributes.get("alt") or each.attributes.get("aria-label") for each in elements
    )
    return tidy(" ".join(texts) or next(filter(None, pictured), ""))
