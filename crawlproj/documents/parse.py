"""Parses a page, unless building its tree would take too much time or memory."""

import re
from collections import defaultdict
from functools import lru_cache

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from crawlproj.web.tags import tokenizer

MOST_TAGS = 400_000
# The parser searches its open elements at most tags. This is about a second of that.
_MOST_SEARCHING = 200_000_000
# It also compares each attribute with all the earlier ones of its tag.
_MOST_ATTRIBUTES = 1000
# Below these, none of that can add up, and the page is not looked at more closely.
_FEW_TAGS, _SOME_TAGS, _FEW_CHARACTERS, _FEW_REOPENED = 1500, 15_000, 1_000_000, 200_000_000

# Measured bytes of memory for each part of a page, in the tree and in what is read from it.
_MOST_MEMORY = 260_000_000
_ELEMENT, _TEXT_NODE, _BLOCK, _ATTRIBUTE, _LINE = 350, 250, 900, 250, 150
_MARKUP_CHARACTER, _TEXT_CHARACTER = 6, 30
_IN_LINE = frozenset("a span sub sup img wbr".split())
# The parser reopens each unclosed <b> or <font> in every new paragraph, but only three alike.
_MOST_ALIKE = 3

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


def parse(html: str, *, copies: int = 1) -> LexborHTMLParser:
    """`copies` is how many times over the caller will hold the page in memory."""
    check_cost(html, copies)
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def check_cost(html: str, copies: int = 1) -> None:
    tags = html.count("<")
    if tags > MOST_TAGS:
        raise TooCostlyError(f"more than {MOST_TAGS:,} tags")
    if (
        tags > _SOME_TAGS
        or len(html) > _FEW_CHARACTERS
        or (tags > _FEW_TAGS and _may_reopen_much(html, tags))
    ):
        _follow_parser(html, _MOST_MEMORY // copies)


def _may_reopen_much(html: str, tags: int) -> bool:
    return tags * sum(map(_element_size, set(_FORMATTING_TAG.findall(html)))) > _FEW_REOPENED


def _element_size(attributes: str) -> int:
    if not attributes:
        return _ELEMENT
    count = len(_QUOTED.sub(" ", attributes).replace("/", " ").split(maxsplit=_MOST_ATTRIBUTES))
    if count > _MOST_ATTRIBUTES:
        raise TooCostlyError(f"a tag with more than {_MOST_ATTRIBUTES:,} attributes")
    return _ELEMENT + count * _ATTRIBUTE + len(attributes)


class _UnclosedFormats:
    """The formatting elements that the parser would copy into a new paragraph."""

    def __init__(self) -> None:
        self.size = 0
        self._sizes: dict[str, list[int]] = defaultdict(list)
        self._alike: dict[str, dict[str, int]] = defaultdict(dict)

    def open(self, name: str, attributes: str, size: int) -> None:
        alike = self._alike[name]
        alike[attributes] = count = alike.get(attributes, 0) + 1
        size = size if count <= _MOST_ALIKE else 0
        self._sizes[name].append(size)
        self.size += size

    def close(self, name: str) -> None:
        if sizes := self._sizes[name]:
            self.size -= sizes.pop()
        if not sizes:
            self._alike.pop(name, None)


# One function, since a call for each tag would cost more than the parsing.
def _follow_parser(html: str, most_memory: int) -> None:  # noqa: C901
    """Follows the open elements roughly as the parser would, and adds up time and memory."""
    stack: list[str] = []
    open_names: dict[str, int] = defaultdict(int)
    formats = _UnclosedFormats()
    searching = end = text = 0
    memory = len(html) * _MARKUP_CHARACTER + html.count("\n") * _LINE
    size_of = lru_cache(maxsize=1024)(_element_size)
    for token in _TOKEN.finditer(html):
        start, stop = token.span()
        if start > end:
            text += start - end
            memory += _TEXT_NODE
        end = stop
        _, closing, written_name, attributes = token.groups("")
        if not (name := written_name.lower()):
            continue
        size = 0 if closing else size_of(attributes)
        memory += size
        if name in _FORMATTING:
            if closing:
                formats.close(name)
            else:
                formats.open(name, attributes, size)
        elif name not in _IN_LINE:
            if name in _CLEARING_FORMATS and formats.size:
                formats = _UnclosedFormats()
            memory += formats.size + (0 if closing else _BLOCK)
        if closing and open_names[name]:
            while (inner := stack.pop()) != name:
                open_names[inner] -= 1
            open_names[name] -= 1
        elif not closing and name not in _NOT_NESTING:
            stack.append(name)
            open_names[name] += 1
        searching += len(stack)
        if searching > _MOST_SEARCHING:
            raise TooCostlyError("nested too deeply")
    if memory + (text + len(html) - end) * _TEXT_CHARACTER > most_memory:
        raise TooCostlyError("too large to parse")
