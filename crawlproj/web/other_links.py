"""Ways to other pages that are no link elements: headers, and addresses in simple scripts."""

import re
from collections.abc import Iterable, Iterator

from crawlproj.web.tags import decode_entities

_LINK_VALUE = re.compile(r'<([^<>]*+)>((?:[^<"]++|"[^"]*+")*+)')
_RELATION = re.compile(r';\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))', re.I)
_QUOTE = r"""(?:["']|&quot;|&#0?39;|&#x27;)"""
_JUMP = re.compile(
    r"(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\(|window\.open\()\s*"
    rf"""{_QUOTE}([^\s"'<>\\]{{1,500}}?){_QUOTE}(?=\s*(?:[;,)}}"'<\n]|$))"""
)
# A menu whose script takes the chosen value for an address, however plain it looks.
_MENU = re.compile(
    r"location(?:\.href)?\s*=\s*this\.(?:options\[[\w.]+\]\.)?value[^<>]*+>(?:[^<]++|<(?!/?select))*+"
)
_OPTION = re.compile(r"""<option\s[^<>]*?\bvalue\s*=\s*["']?([^\s"'<>]+)""", re.I)
_CLICK_MARKS = ("javascript:", "onclick", "onClick", "ONCLICK")
_CHANGE_MARKS = ("onchange", "onChange", "ONCHANGE")
_HANDLER = re.compile(r"""(?:onclick\s*=\s*["']|javascript:)[^<>=]{0,40}$""", re.I)


def header_links(values: Iterable[str]) -> Iterator[tuple[str, str]]:
    """(relation, href) from Link headers, as RFC 8288 writes them."""
    for value in values:
        for href, parameters in _LINK_VALUE.findall(value):
            if relation := _RELATION.search(parameters):
                yield from (
                    (name, href) for name in relation[relation.lastindex or 1].lower().split()
                )


def scripted_hrefs(html: str, *, in_scripts: bool) -> list[str]:
    """The fixed addresses that a click leads to, and if asked, those in script elements too."""
    if "location" not in html and "window.open" not in html:
        return []
    may_jump = in_scripts or any(mark in html for mark in _CLICK_MARKS)
    if not (may_jump or any(mark in html for mark in _CHANGE_MARKS)):
        return []
    menus = (value for menu in _MENU.findall(html) for value in _OPTION.findall(menu))
    return [*map(decode_entities, menus)] + [
        decode_entities(jump[1])
        for jump in (_JUMP.finditer(html) if may_jump else ())
        if in_scripts or _opens_unasked(html[max(jump.start() - 60, 0) : jump.start()])
    ]


def _opens_unasked(before: str) -> bool:
    """A button that asks first does something, and is no link."""
    return bool(_HANDLER.search(before)) and "confirm" not in before
