"""What an element shows without text: an embedded file, an icon, a choice or a gauge."""

import re
from itertools import islice

from crawlproj.antenna.content import words
from crawlproj.antenna.content.pages.elements import Element
from crawlproj.antenna.content.pages.links import target_of
from crawlproj.documents.regions import hides

EMBEDS = frozenset({"iframe", "embed", "object", "video", "audio"})
ICONS = frozenset({"i", "span", "svg", "em", "b"})
_STATEFUL = frozenset({*EMBEDS, "option", "input", "progress", "meter"})
_LINE_THROUGH = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through", re.I)
_AD_SIZES = frozenset("300x250 336x280 728x90 468x60 320x50 320x100 160x600 300x600".split())
_DAY = re.compile(r"\d{4}[-/]?\d\d[-/]?\d\d")
# A style generator makes new names at each build.
_GENERATED = re.compile(r"(?:css|sc|jsx|svelte|astro|ng)-|.*\d.*\d.*\d")
_DEEPEST_IN_CELL = 4


def may_show_state(element: Element) -> bool:
    return element.tag in _STATEFUL or (element.tag in ICONS and not element.length)


def is_struck(element: Element) -> bool:
    return bool(_LINE_THROUGH.search(element.get("style")))


def embedded(element: Element) -> str:
    """The address of what it shows. Empty for an advertisement, a widget or a tracker."""
    width, height = element.get("width"), element.get("height")
    if {width, height} & {"0", "1"} or f"{width}x{height}" in _AD_SIZES:
        return ""
    address = element.get("data-src") or element.get("src") or element.get("data")
    said = f"{address.partition('?')[0]} {' '.join(element.names)} {element.get('title')}"
    if hides(element.attributes) or words.WIDGET.search(said.lower()):
        return ""
    return "" if address.startswith("about:") else target_of(address)


def cell_of(element: Element) -> Element | None:
    near = islice(element.ancestors(), _DEEPEST_IN_CELL)
    return next((each for each in near if each.tag == "td"), None)


def icon_name(element: Element) -> str:
    """Empty for a badge, and for the icon of a counter."""
    classes = (each for each in element.get("class").split() if not _GENERATED.match(each))
    name = " ".join([*sorted(classes), *element.get("data-icon").split()])[:100]
    parts = re.split(r"[\W_]+", name.lower())
    return "" if "new" in parts or words.COUNTER_ICON.search(" ".join(parts)) else name


def control_state(element: Element) -> str:
    """A date picker selects today by itself, so a chosen date is left out."""
    tag, attributes = element.tag, element.attributes
    if tag == "option" and "selected" in attributes:
        return "" if words.DATE_CHOICE.fullmatch(element.text().lower()[:60]) else "selected"
    if tag == "input" and "checked" in attributes:
        return "" if _DAY.match(element.get("value")) else "checked"
    if tag in ("progress", "meter") and element.get("value"):
        return "/".join(filter(None, (element.get("value"), element.get("max"))))
    return ""
