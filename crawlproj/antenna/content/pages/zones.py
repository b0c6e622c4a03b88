"""Tells a page's own part from the site's frame, by landmarks, position and links.

A name is a hint outside the own part, and counts for nothing inside it.
"""

import re
from collections import Counter
from enum import IntEnum, auto
from functools import cached_property, lru_cache
from urllib.parse import unquote

from crawlproj.antenna.content import words
from crawlproj.antenna.content.pages.elements import HEADINGS, Element, ElementTree


class Zone(IntEnum):
    """An IntEnum only because that is quicker to look up."""

    OWN = auto()
    # Not known to be the page's own text or the site's frame. It is compared.
    OPEN = auto()
    # In these, links and controls are the site's, and other text is compared.
    HEADER = auto()
    SIDE = auto()
    # In these, only prose and notices are compared.
    FOOTER = auto()
    MENU = auto()
    # Nothing in these is compared.
    CONSENT = auto()
    ADVERTISING = auto()
    TRAP = auto()


FRAME = (Zone.HEADER, Zone.SIDE, Zone.FOOTER, Zone.MENU)
_LEFT_OUT = (Zone.CONSENT, Zone.ADVERTISING, Zone.TRAP)
_LANDMARKS = {
    **dict.fromkeys(("header", "banner"), Zone.HEADER),
    **dict.fromkeys(("footer", "contentinfo"), Zone.FOOTER),
    **dict.fromkeys(("nav", "navigation", "search", "menubar"), Zone.MENU),
    **dict.fromkeys(("aside", "complementary"), Zone.SIDE),
}
_NAMED = (
    (words.AD_NAME, Zone.ADVERTISING),
    (words.HEADER_NAME, Zone.HEADER),
    (words.FOOTER_NAME, Zone.FOOTER),
    (words.MENU_NAME, Zone.MENU),
    (words.BREADCRUMB_NAME, Zone.MENU),
    (words.SIDE_NAME, Zone.SIDE),
)
_ZONE_TAGS = frozenset({*_LANDMARKS, "dialog", "summary"})
_ENTRIES = ("article", "section", "li", "blockquote", "figure")
_FEWEST_MENU_LINKS, _LONGEST_MENU_LABEL = 3, 24
_LONGEST_HEADING, _LONGEST_TRAP, _LONGEST_CONSENT = 50, 200, 5000
# Plain text that may stand before a site's header or after its footer.
_EDGE = 200
_OFF_SCREEN = re.compile(r"(?:left|top): ?-\d{4}")
_MOST_TRAP_PARTS, _MOST_SECTIONS = 20, 50
_ORNAMENT = re.compile(r"^\W+|\W+$")


class Zones:
    """Finds the own part of one page, and then judges each element as the walk meets it."""

    def __init__(self, tree: ElementTree) -> None:
        self._root, self._ids = tree.root, tree.ids
        self._h1 = next((each for each in tree.elements if each.tag == "h1"), None)
        self._own = _own_parts(tree)
        self.has_own_part = bool(self._own)
        self._around_own = {outer for each in self._own for outer in each.ancestors()}
        self._around_h1 = {self._h1, *self._h1.ancestors()} if self._h1 else set()
        self._elements = tree.elements
        self._marked: dict[Element, Zone] = {}
        self._sections = 0
        for element in tree.elements:
            if element.tag in ("input", "textarea"):
                self._mark_trap(element)
            elif 0 < element.length <= _LONGEST_HEADING and not element.links:
                self._mark_section(element)

    @cached_property
    def _alike(self) -> Counter[tuple[str, str]]:
        return Counter((each.tag, each.get("class")) for each in self._elements)

    def of(self, element: Element, outer: Zone) -> Zone:
        if element in self._own:
            return Zone.OWN
        if outer in _LEFT_OUT or element in self._around_own or element is self._root:
            return outer
        if marked := self._marked.get(element):
            return outer if marked is Zone.OPEN and outer is not Zone.SIDE else marked
        hints = _hints(element.names)
        is_ordinary = not (hints or element.tag in _ZONE_TAGS or "role" in element.attributes)
        if is_ordinary and element.links < _FEWEST_MENU_LINKS:
            return outer  # as most elements do: none of the rules below could apply
        if left_out := self._left_out(element, outer, hints):
            return left_out
        if self._is_contents(element) or (element.tag == "summary" and _opens_contents(element)):
            return Zone.MENU
        if outer is Zone.OWN:
            return _in_own_part(element, hints)
        if outer is not Zone.MENU and _is_notice(element, hints):
            return Zone.OPEN
        zone = self._frame(element, hints)
        return zone if zone and (outer is not Zone.FOOTER or zone is Zone.MENU) else outer

    def _is_contents(self, element: Element) -> bool:
        """A nav that leads to the page's own sections only repeats their headings."""
        if element.tag != "nav" or element.links < _FEWEST_MENU_LINKS:
            return False
        links = (each.get("href") for each in element.descendants() if each.tag == "a")
        inward = sum(unquote(href.partition("#")[2]) in self._ids for href in links)
        return inward > element.links * 2 / 3

    def _left_out(self, element: Element, outer: Zone, hints: frozenset[str]) -> Zone | None:
        if element in self._around_h1:
            return None
        if "slot" in hints:
            return Zone.ADVERTISING
        if "trap" in hints and element.length <= _LONGEST_TRAP:
            return Zone.TRAP
        is_dialog = element.tag == "dialog" or element.get("role") in ("dialog", "alertdialog")
        if not (is_dialog or "consent" in hints) or not words.CONSENT.search(
            element.text().lower()
        ):
            return None
        if is_dialog or (self._own and outer is not Zone.OWN):
            return Zone.CONSENT
        buttons = " ".join(each.text() for each in element.descendants() if each.is_control)
        asks = element.length <= _LONGEST_CONSENT and words.CONSENT_BUTTON.search(buttons.lower())
        return Zone.CONSENT if asks and outer is not Zone.OWN else None

    def _frame(self, element: Element, hints: frozenset[str]) -> Zone | None:
        zone = _LANDMARKS.get(element.get("role")) or _LANDMARKS.get(element.tag)
        if zone is None or Zone.ADVERTISING.name in hints:
            zone = next((each for _, each in _NAMED if each.name in hints), None)
        if zone in (Zone.HEADER, Zone.FOOTER) and any(
            outer.tag in _ENTRIES and outer not in self._around_own for outer in element.ancestors()
        ):
            zone = None
        if zone and (self._own or self._stands_as(zone, element)):
            return zone
        return Zone.MENU if self._is_menu(element) else None

    def _stands_as(self, zone: Zone, element: Element) -> bool:
        """On a page with no known own part, the element's position must bear the hint out."""
        root = self._root
        after = root.length - element.start - element.length
        is_single = self._alike[element.tag, element.get("class")] == 1 or bool(element.get("id"))
        if zone is Zone.HEADER:
            return is_single and element.start <= _EDGE
        if element in self._around_h1 or element.plain > max(root.plain / 2, _EDGE):
            return False
        if zone is Zone.FOOTER:
            is_last = is_single and after <= _EDGE
            return is_last or bool(words.COPYRIGHT.search(element.text().lower()))
        if zone is Zone.MENU:
            is_first = element.start < self._h1.start if self._h1 else element.start == 0
            return (is_first and root.plain > _EDGE) or _menu_labels(element) > 0
        if zone is Zone.ADVERTISING:
            return True
        # A bare aside or a "menu" may as well hold the goods or the dishes.
        is_named = any("side" in name for name in element.names)
        has_other_text = root.length > 2 * element.length and root.plain > _EDGE
        return has_other_text and (is_named or _menu_labels(element) > 0)

    def _is_menu(self, element: Element) -> bool:
        """A run of short links, some of which have the labels of a site's menu."""
        links = element.links
        if links < _FEWEST_MENU_LINKS or element.linked > links * _LONGEST_MENU_LABEL:
            return False
        if element.plain > links * 2 or any(
            each.links >= _FEWEST_MENU_LINKS or each.tag in HEADINGS for each in element.elements()
        ):
            return False
        return _menu_labels(element) >= max(1 if self._own else 2, links / 4)

    def _mark_trap(self, field: Element) -> None:
        """A field that visitors are told to leave alone is there to catch robots."""
        for outer in field.ancestors():
            fields = (each for each in outer.descendants() if each.tag in ("input", "textarea"))
            is_large = outer.length > _LONGEST_TRAP or len(outer.children) > _MOST_TRAP_PARTS
            if is_large or outer.tag in ("form", "main", "body"):
                return
            if any(each is not field for each in fields):
                return
            if words.TRAP.search(outer.text().lower()) or _OFF_SCREEN.search(outer.get("style")):
                self._marked[outer] = Zone.TRAP
                return

    def _mark_section(self, heading: Element) -> None:
        """Marks the links under a heading that says that they are recommendations, or news."""
        label = heading.children[0] if len(heading.children) == 1 else None
        if heading.tag in HEADINGS:
            label = heading.text()
        if not isinstance(label, str) or heading in self._around_h1:
            return
        if (zone := _zone_under(label)) is None:
            return
        self._sections += 1
        if self._sections > _MOST_SECTIONS:
            return
        while heading.parent and heading.parent.length == heading.length:
            heading = heading.parent
        if heading.parent is None or heading in self._around_h1:
            return
        siblings = [each for each in heading.parent.elements() if each.length]
        following = siblings[siblings.index(heading) + 1 :]
        for each in following:
            if each.tag != following[0].tag or not _is_link_list(each) or each in self._around_h1:
                return
            self._marked[heading] = self._marked[each] = zone
            if each.tag in ("ul", "ol") or each.links > 1:
                return


@lru_cache(maxsize=4096)
def _zone_under(heading: str) -> Zone | None:
    label = _ORNAMENT.sub("", heading.lower())
    if words.RECOMMENDATIONS.fullmatch(label):
        return Zone.ADVERTISING
    return Zone.OPEN if words.NEWS_HEADING.fullmatch(label) else None


def _own_parts(tree: ElementTree) -> set[Element]:
    """The first kind of main part that holds a fair share of the text."""
    elements, root = tree.elements, tree.root
    mains = {each for each in elements if "main" in (each.tag, each.attributes.get("role"))}
    if sum(each.length for each in mains) > (0 if root.plain < 10 * _EDGE else root.plain / 20):
        inner = [each for each in mains if any(outer in mains for outer in each.ancestors())]
        has_the_text = sum(each.plain for each in inner) * 2 > root.plain
        return set(inner if has_the_text else mains)
    named = [each for each in elements if each.attributes and "main" in _hints(each.names)]
    for found in (named, [each for each in elements if each.tag == "article"]):
        parts = [each for each in found if not _wraps_the_frame(each)]
        outermost = set(parts)
        outermost -= {each for each in parts if not outermost.isdisjoint(each.ancestors())}
        if sum(each.plain for each in outermost) * 2 > root.plain:
            return outermost
    return set()


def _wraps_the_frame(element: Element) -> bool:
    return element.tag == "body" or (
        element.tag != "article"
        and any(
            each.tag in ("header", "footer") or {"SIDE", "FOOTER"} & _hints((each.get("id"),))
            for each in element.elements()
        )
    )


def _in_own_part(element: Element, hints: frozenset[str]) -> Zone:
    if element.get("role") == "contentinfo" or "breadcrumb" in hints:
        return Zone.MENU
    if (
        element.tag == "nav"
        and "breadcrumb" in f"{element.get('aria-label')} {element.get('class')}".lower()
    ):
        return Zone.MENU
    return Zone.OWN


def _opens_contents(summary: Element) -> bool:
    """Whether it is the switch of a table of contents."""
    if (parent := summary.parent) is None or parent.links < 2 or parent.plain > _LONGEST_HEADING:
        return False
    return all("#" in each.get("href") for each in parent.descendants() if each.tag == "a")


def _is_notice(element: Element, hints: frozenset[str]) -> bool:
    return "notice" in hints or element.get("role") in ("alert", "status", "marquee")


def _is_link_list(element: Element) -> bool:
    items = [each for each in element.elements() if each.length]
    is_list = len(items) > 1 and all(each.links and each.tag == items[0].tag for each in items)
    return element.links > 0 and (is_list or element.linked >= element.plain)


def _menu_labels(element: Element) -> int:
    labels = (each.text().lower() for each in element.descendants() if each.tag == "a")
    return sum(bool(words.MENU_LABEL.fullmatch(_ORNAMENT.sub("", each[:60]))) for each in labels)


@lru_cache(maxsize=4096)
def _hints(names: tuple[str, ...]) -> frozenset[str]:
    whole = [(pattern, zone.name) for pattern, zone in _NAMED]
    whole += [(words.MAIN_NAME, "main"), (words.AD_SLOT_NAME, "slot")]
    whole += [(words.BREADCRUMB_NAME, "breadcrumb")]
    parts = [(words.NOTICE_NAME, "notice"), (words.CONSENT_NAME, "consent")]
    parts += [(words.TRAP_NAME, "trap")]
    joined = " ".join(names).replace("newsletter", "")
    return frozenset(
        [hint for pattern, hint in whole if any(map(pattern.fullmatch, names))]
        + [hint for pattern, hint in parts if pattern.search(joined)]
    )
