"""Parses a page, unless building its tree would take minutes or gigabytes."""

import re
from collections import defaultdict

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from crawlproj.web.tags import tokenizer

MOST_TAGS = 400_000
# The parser searches its open elements at most tags. This is about a second of that.
_MOST_SEARCHING = 200_000_000
# It also reopens every unclosed <b> or <font> in each new paragraph, unless they are alike.
_MOST_REOPENED = 1_000_000
# And it compares each attribute with all the earlier ones of its tag.
_MOST_ATTRIBUTES = 1000
# Below these, none of that can add up, and the page is not looked at more closely.
_FEW_TAGS, _SOME_TAGS, _FEW_FORMATS, _FEW_CHARACTERS = 1500, 15_000, 100, 1_000_000

_FORMATTING = frozenset("b big code em font i nobr s small strike strong tt u".split())
_NOT_NESTING = frozenset(
    """a area base br col dd dt embed frame hr img input li link meta option p param path rp rt
    source td th tr track wbr""".split()
)
_CLEARING_FORMATS = frozenset({"td", "th", "tr", "table"})
_TOKEN = tokenizer("script style")
_FORMATTING_TAG = re.compile(
    rf"<(?=[bcefinstuBCEFINSTU])(?i:{'|'.join(sorted(_FORMATTING))})\s[^>]*+"
)
_QUOTED = re.compile(r""""[^"]*+"?|'[^']*+'?""")


class TooCostlyError(Exception):
    pass


def parse(html: str) -> LexborHTMLParser:
    tags = html.count("<")
    if tags > MOST_TAGS:
        raise TooCostlyError(f"more than {MOST_TAGS:,} tags")
    is_large = tags > _SOME_TAGS or len(html) > _FEW_CHARACTERS
    if is_large or (tags > _FEW_TAGS and len(set(_FORMATTING_TAG.findall(html))) > _FEW_FORMATS):
        _check_cost(html)
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def _check_cost(html: str) -> None:
    """Follows the open elements roughly as the parser would."""
    stack: list[str] = []
    open_names: dict[str, int] = defaultdict(int)
    unclosed_formats: set[tuple[str, str]] = set()
    searching = reopened = 0
    for _, closing, written_name, attributes in _TOKEN.findall(html):
        if not (name := written_name.lower()):
            continue
        if name in _FORMATTING:
            if closing and unclosed_formats:
                unclosed_formats = {each for each in unclosed_formats if each[0] != name}
            elif not closing and attributes:
                unclosed_formats.add((name, attributes))
        elif name in _CLEARING_FORMATS:
            unclosed_formats.clear()
        if closing and open_names[name]:
            while (inner := stack.pop()) != name:
                open_names[inner] -= 1
            open_names[name] -= 1
        elif not closing and name not in _NOT_NESTING:
            stack.append(name)
            open_names[name] += 1
        searching += len(stack)
        reopened += len(unclosed_formats)
        if searching > _MOST_SEARCHING or reopened > _MOST_REOPENED:
            raise TooCostlyError("nested too deeply")
        if (
            len(attributes) > _MOST_ATTRIBUTES
            and len(_QUOTED.sub(" ", attributes).split()) > _MOST_ATTRIBUTES
        ):
            raise TooCostlyError(f"a tag with more than {_MOST_ATTRIBUTES:,} attributes")
