"""Parses a page, unless building its tree would take too much time or memory."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from crawlproj.web.tags import tokenizer

MOST_TAGS = 400_000
# The parser searches its open elements at most tags. This is about a second of that.
_MOST_SEARCHING = 200_000_000
# It also compares each attribute with all the earlier ones of its tag.
_MOST_ATTRIBUTES = 1000
# A page below these sizes cannot reach the limits, so it is not looked at more closely.
_FEW_TAGS, _SOME_TAGS, _FEW_CHARACTERS, _FEW_REOPENED = 1500, 15_000, 1_000_000, 200_000_000
# A tag of twice this length takes the parser some 10 ms at worst.
_LONG_TAG = 5000
# Further <html> and <body> tags add their attributes to the first, so together they can be
# crowded too. On a shorter page, or with fewer of them, that costs little.
_SHORT_PAGE, _FEW_MERGED_TAGS = 30_000, 4
_MERGED = ("html", "body")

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
# The look-ahead turns most other tags away by their first two characters.
_FORMATTING_TAG = re.compile(
    r"<(?=[bcefinstuBCEFINSTU][imotIMOT\s])" rf"(?i:{'|'.join(sorted(_FORMATTING))})\s[^>]*+",
    re.ASCII,
)
_MERGED_TAG = re.compile(r"<[bhBH][otOT][dmDM][ylYL][\s/]", re.ASCII)
_VALUE = re.compile(r"""=\s*+(?:"[^"]*+"?|'[^']*+'?|\S*+)""", re.ASCII)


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
    may_nest = tags > _SOME_TAGS or (tags > _FEW_TAGS and _may_reopen_much(html, tags))
    if (
        may_nest
        or len(html) > _FEW_CHARACTERS
        or _may_have_crowded_tag(html)
        or _may_merge_much(html)
    ):
        room = _MOST_MEMORY // copies - len(html) * _MARKUP_CHARACTER - html.count("\n") * _LINE
        if room < 0 or not _fits(html, room, may_nest):
            raise TooCostlyError("too large to parse")


def _may_reopen_much(html: str, tags: int) -> bool:
    return tags * sum(map(_element_size, set(_FORMATTING_TAG.findall(html)))) > _FEW_REOPENED


def _may_merge_much(html: str) -> bool:
    return len(html) > _SHORT_PAGE and len(_MERGED_TAG.findall(html)) > _FEW_MERGED_TAGS


def _may_have_crowded_tag(html: str) -> bool:
    """Tries a few places for a long tag with many attributes, as when its ">" is missing.

    From a place inside a long tag, the next ">" is either far away or in a quoted value.
    """
    at, was_quoted = 0, False
    while at + _LONG_TAG < len(html):
        if (end := html.find(">", at)) < 0:
            end = len(html)
        # Once is common in scripts, so it takes two places in a row.
        is_quoted = _may_be_in_value(html, end)
        if is_quoted and was_quoted:
            return True
        if end - at >= _LONG_TAG:
            before = html.rfind(">", 0, at) + 1
            if _may_be_in_value(html, before):
                return True
            start = html.find("<", before, end)
            if start >= 0 and _attribute_count(html[start:end]) > _MOST_ATTRIBUTES:
                return True
        at, was_quoted = max(end, at + _LONG_TAG), is_quoted
    return False


def _may_be_in_value(html: str, at: int) -> bool:
    """Whether the last quote of either kind before this place follows an equals sign."""
    for quote in "\"'":
        if (last := html.rfind(quote, 0, at)) > 0:
            width = _LONG_TAG if html[last - 1].isspace() else 1
            if html[max(last - width, 0) : last].rstrip()[-1:] in ("=", ""):
                return True
    return False


def _attribute_names(attributes: str) -> list[str]:
    """Splitting stops just above the limit."""
    return _VALUE.sub(" ", attributes).replace("/", " ").split(maxsplit=_MOST_ATTRIBUTES)


def _attribute_count(attributes: str) -> int:
    return len(_attribute_names(attributes))


def _element_size(attributes: str) -> int:
    return _ELEMENT + _attribute_count(attributes) * _ATTRIBUTE + len(attributes)


class _UnclosedFormats:
    """The formatting elements that the parser would copy into a new paragraph."""

    def __init__(self) -> None:
        self.size = 0
        self._size_of = cache(_element_size)
        self._sizes: dict[str, list[int]] = defaultdict(list)
        self._alike: dict[str, dict[str, int]] = defaultdict(dict)

    def open(self, name: str, attributes: str) -> None:
        alike = self._alike[name]
        alike[attributes] = count = alike.get(attributes, 0) + 1
        size = self._size_of(attributes) if count <= _MOST_ALIKE else 0
        self._sizes[name].append(size)
        self.size += size

    def close(self, name: str) -> None:
        if sizes := self._sizes[name]:
            self.size -= sizes.pop()
        if not sizes:
            self._alike.pop(name, None)

    def clear(self) -> None:
        self.size = 0
        self._sizes.clear()
        self._alike.clear()


def _fits(html: str, room: int, may_nest: bool) -> bool:
    """Whether the page's texts, elements and attributes take no more than `room` bytes."""
    # The text before each token, and then the token's four groups.
    parts = _TOKEN.split(html)
    texts, slashes, names, attributes = parts[::5], parts[2::5], parts[3::5], parts[4::5]
    written = list(filter(None, attributes))
    long = (each for each in written if len(each) > 2 * _MOST_ATTRIBUTES)
    is_crowded = any(_attribute_count(each) > _MOST_ATTRIBUTES for each in long)
    if is_crowded or (
        _may_merge_much(html) and _merged_count(names, attributes) > _MOST_ATTRIBUTES
    ):
        raise TooCostlyError(f"a tag with more than {_MOST_ATTRIBUTES:,} attributes")
    characters, elements = sum(map(len, written)), slashes.count("")
    room -= sum(map(len, texts)) * _TEXT_CHARACTER + (len(texts) - texts.count("")) * _TEXT_NODE
    room -= elements * _ELEMENT + characters
    if may_nest:
        room -= _follow_nesting(zip(slashes, names, attributes, strict=True))
    else:
        room -= elements * _BLOCK
    # An attribute takes two characters or more, so most pages need no counting.
    return (
        characters * _ATTRIBUTE <= 2 * room
        or sum(map(cache(_attribute_count), written)) * _ATTRIBUTE <= room
    )


def _merged_count(names: Iterable[str | None], attributes: Iterable[str]) -> int:
    """How many different attributes the <html> and <body> tags have between them."""
    tags = zip(names, attributes, strict=True)
    merged = {written for name, written in tags if name and name.lower() in _MERGED}
    return len({name for written in merged for name in _attribute_names(written)})


def _follow_nesting(tags: Iterable[tuple[str, str | None, str]]) -> int:
    """Follows the open elements roughly as the parser would.

    Gives the memory of the blocks, and of the formatting elements that each of them reopens.
    """
    stack: list[str] = []
    open_names: dict[str, int] = defaultdict(int)
    formats = _UnclosedFormats()
    searching = memory = 0
    for closing, written_name, attributes in tags:
        if written_name is None:
            continue
        name = written_name.lower()
        if name in _FORMATTING:
            if closing:
                formats.close(name)
            else:
                formats.open(name, attributes)
        elif name not in _IN_LINE:
            if formats.size and name in _CLEARING_FORMATS:
                formats.clear()
            memory += formats.size + (0 if closing else _BLOCK)
        if closing:
            if open_names[name]:
                while (inner := stack.pop()) != name:
                    open_names[inner] -= 1
                open_names[name] -= 1
        elif name not in _NOT_NESTING:
            stack.append(name)
            open_names[name] += 1
        searching += len(stack)
        if searching > _MOST_SEARCHING:
            raise TooCostlyError("nested too deeply")
    return memory
