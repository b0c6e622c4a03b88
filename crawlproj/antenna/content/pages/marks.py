"""Recognises the small elements that markup shows to be noise: ages, counters and badges."""

import re
from functools import lru_cache
from unicodedata import normalize

from crawlproj.antenna.content import words
from crawlproj.antenna.content.clocks import AGE, is_only_a_time
from crawlproj.antenna.content.model import Reason
from crawlproj.antenna.content.pages.elements import BOXES, Element
from crawlproj.documents.masks.clocks import MASK, mask_clocks
from crawlproj.documents.masks.counters import is_only_a_count

LONGEST_MARK = 60
COUNT = re.compile(r"[(\[]?\d[\d,.]* ?(?:[km万千]|回|件|次|회|views?)?[)\]]?")
_COUNTS = re.compile(rf"(?:(?:[👁♥♡❤👍]\ufe0f? ?|visibility ?)?{COUNT.pattern})")
_DAY = re.compile(r"\d{4}-\d\d-(\d\d)")
_CLOCK = re.compile(r"\d\d?:\d\d")
_NUMBERS = re.compile(r"\d+")
_DIGIT_OR_DAY = re.compile(r"\d|day|now|ago|日|今|어제|天")
_TOKEN = re.compile(r"(?=.*\d)(?=.*[a-z])[\w+/=-]{12,}", re.ASCII)
_DATE_ATTRIBUTES = ("datetime", "title", "data-time", "data-date", "data-datetime")
_NEAR, _MOST_LABEL_PARTS = 200, 8


def noise_in(element: Element, written: str, *, is_hidden: bool) -> tuple[str, Reason] | None:
    """What to compare in place of an element's text, and why."""
    text, may_be_badge, may_be_value = _first_look(written)
    if may_be_badge and _is_badge(element, written):
        return "", Reason.BADGE
    if not may_be_value:
        return None
    if is_hidden and _TOKEN.fullmatch(text):
        return "", Reason.HIDDEN
    if _COUNTS.fullmatch(text) and _has_counter_icon(element):
        return MASK, Reason.COUNTER
    if time := _time(element, text):
        return time, Reason.TIME
    names = element.names
    if any(map(words.COUNTER_NAME.fullmatch, names)) and _is_counter(element, names, text):
        return MASK, Reason.COUNTER
    if any(map(words.CLOCK_NAME.fullmatch, names)) and _is_clock(names, text):
        return MASK, Reason.TIME
    return None


@lru_cache(maxsize=4096)
def _first_look(written: str) -> tuple[str, bool, bool]:
    """The text in one spelling, whether it has a badge's word, and whether a number or a day."""
    text = normalize("NFKC", " ".join(written.split())).lower()
    is_badge = words.BADGE.fullmatch(text.strip("!♪[]【】() "))
    return text, bool(is_badge), bool(_DIGIT_OR_DAY.search(text))


def _is_badge(element: Element, written: str) -> bool:
    # "New" by itself may be a condition or a status, and "UP" a server's.
    if "up" in written.lower():
        return element.tag == "img" and "!" in written
    if "new" in element.names:
        return True
    return not _follows_a_label(element) and (
        "NEW" in written or (element.tag not in BOXES and not _fills_a_cell(element))
    )


def _follows_a_label(element: Element) -> bool:
    siblings = element.parent.children if element.parent else []
    if element not in siblings[:_MOST_LABEL_PARTS]:
        return False
    before = siblings[: siblings.index(element)]
    text = "".join(each if isinstance(each, str) else each.text() for each in before)
    return text.rstrip().endswith((":", "："))


def _fills_a_cell(element: Element) -> bool:
    parent = element.parent
    is_alone = parent and parent.tag in ("td", "dd") and parent.length == element.length
    return bool(is_alone) and element.tag != "img"


def _is_counter(element: Element, names: tuple[str, ...], text: str) -> bool:
    """A plain "counter" also holds the seats that are left, but then words stand beside it."""
    if not is_only_a_count(text):
        return False
    is_alone = element.parent is None or element.parent.length == element.length
    return "counter" not in names or is_alone or text.startswith("0")


def _is_clock(names: tuple[str, ...], text: str) -> bool:
    # An opening time is often beside a clock, or called "today".
    return is_only_a_time(text) and not (_CLOCK.fullmatch(text) and {"clock", "today"} & set(names))


def _has_counter_icon(element: Element) -> bool:
    icons = [each for each in element.descendants() if not each.length or each.tag == "svg"]
    if (parent := element.parent) and parent.length <= LONGEST_MARK:
        siblings = parent.elements()
        before = siblings[: siblings.index(element)][-1:]
        icons += [each for each in before if not each.length]
    said = [" ".join((*each.names, each.get("src"), each.get("href"))) for each in icons]
    return bool(words.COUNTER_ICON.search(" ".join([*said, element.text()]).lower()))


def _time(element: Element, text: str) -> str:
    """A time that the markup gives is compared in place of its age, and of its date later on."""
    given = next(filter(_DAY.match, map(element.get, _DATE_ATTRIBUTES)), "")
    is_age = bool(AGE.fullmatch(text.strip("()")))
    if given and (is_age or mask_clocks(text) == MASK or _is_the_date(text, given)):
        return given
    if not is_age:
        return ""
    if element.tag == "time" or words.AGE_NAME.search(" ".join(element.names)):
        return MASK
    near = next((each for each in element.ancestors() if each.length > element.length), None)
    if element.tag in BOXES or near is None or near.length > _NEAR:
        return ""
    is_dated = any("date" in name or "time" in name for name in element.names)
    return MASK if is_dated and not words.RULE.search(near.text()) else ""


def _is_the_date(text: str, given: str) -> bool:
    numbers = set(map(int, _NUMBERS.findall(text[:LONGEST_MARK])))
    known = set(map(int, _NUMBERS.findall(given[:LONGEST_MARK])))
    return is_only_a_time(text) and int(given[8:10]) in numbers and numbers <= known
