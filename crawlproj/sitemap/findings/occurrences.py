"""Where in the source of a page or a style sheet something stands that may be a link."""

import html
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from crawlproj.web.css import css_references
from crawlproj.web.markup import parse_tag
from crawlproj.web.refresh import parse_refresh
from crawlproj.web.srcset import srcset_urls

_FLAGS = re.ASCII | re.DOTALL | re.IGNORECASE
_INSIDE_TAG = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|(?!["'])[^\s>]*+)|(?!))*+"""
_RAW = ("script", "style", "textarea", "title", "xmp", "iframe", "noembed", "template")
_RAW_START = rf"(?:{'|'.join(_RAW)})(?=[\s/>])"
# These only save time: the general rule would take them too. No raw text element is among them.
_SIMPLE_TAG = (
    r'(?-i:/[^>]*+>|div class="[^"]*+">|code>|span class="[^"]*+">'
    r'|a href="[^"]*+"(?:>| title="[^"]*+">)'
    r'|[a-hj-mo-ru-w][a-z0-9]*+(?:>|(?: [a-z]++="[^"]*+"|(?!))*+>))'
)
# Takes only whole tokens, so when the text is cut short it stops before the one that was cut.
_WHOLE_TOKENS = re.compile(
    rf"[^<]*+(?:<(?:{_SIMPLE_TAG}|(?!{_RAW_START})[a-z]{_INSIDE_TAG}>|!--(?>-?>|.*?--!?>))[^<]*+"
    r"|(?!))*+",
    _FLAGS,
)
# Tags in which _read_attributes would find nothing, which are most, are passed over in one step.
_DULL_ATTRIBUTE = (
    r' (?:class|id|name|title|alt)="[^"]*+"'
    r'| (?!style|content|[a-z]*(?:href|src|data|poster))[a-z]++="[^"/.?&]*+"'
)
_DULL_TAGS = re.compile(
    rf"[^<]*+(?:<(?:/[^>]*+|(?!{_RAW_START})[a-z][a-z0-9]*+(?:{_DULL_ATTRIBUTE}|(?!))*+)>[^<]*+"
    r"|(?!))*+",
    _FLAGS,
)
_TOKEN = re.compile(
    rf"<(?:!--(?P<comment>-?>|.*?--!?>|.*)|(?P<name>[a-z][^\s/>]*+)"
    rf"(?:(?P<attributes>{_INSIDE_TAG})>|.*)|[!?/][^>]*+>?)",
    _FLAGS,
)
_END_TAGS = {name: re.compile(rf"</{name}[\s/>]|\Z", _FLAGS) for name in _RAW}
_ATTRIBUTE = re.compile(r"""([^\s/>][^\s/>=]*+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""", _FLAGS)
_INCLUDE = re.compile(r"""#include\s+(?:virtual|file)\s*=\s*["']([^"']+)""", _FLAGS)
# Escapes that may stand for a letter, a digit or one of "_.-", and so may disguise a name.
_ESCAPED_IN_URL = re.compile("%(?:2[DEde]|3[0-9]|[46][1-9A-Fa-f]|[57][0-9Aa]|5[Ff])")
_ESCAPED_IN_HTML = re.compile(
    "&#(?:0*+(?:37|4[5689]|5[0-7]|6[5-9]|[7-9][0-9]|1[0-2][0-9])(?![0-9])"
    "|[Xx]0*+(?:2[5DEde]|[3-7][0-9A-Fa-f])(?![0-9A-Fa-f]))"
)
_LONGEST_CACHED = 400
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_LINK_END = re.compile(r"</?(?:a|option|select)[\s>]", _FLAGS)
_LINE_BREAK = re.compile(r"<br\b", re.IGNORECASE)
_ALT = re.compile(r"""\salt\s*=\s*(?:"([^"]*)|'([^']*)|([^\s>]*))""", _FLAGS)
_PROSE = frozenset("alt title class id name download placeholder label type xmlns".split())
_LONGEST_TEXT = 200
_TEXT_WITHIN = 2000


class Occurrence(NamedTuple):
    offset: int
    written: str
    # With character references and escapes undone.
    value: str
    element: str = ""
    attribute: str = ""
    # Where its tag begins and ends.
    tag: tuple[int, int] = (0, 0)


def in_html(source: str, near: Collection[str] | None = None) -> Iterator[Occurrence]:
    """Every attribute value but prose, in order. With `near`, tags without these may be skipped.

    A server-side include comes with the element "#include".
    """
    marks = iter(_marks(source, near)) if near is not None else None
    position, mark = 0, -1
    while True:
        if marks is not None:
            while mark < position:
                if (mark := next(marks, -1)) < 0:
                    return
            skipped = _WHOLE_TOKENS.match(source, position, mark)
        else:
            skipped = _DULL_TAGS.match(source, position)
        position = skipped.end() if skipped else position
        if (token := _TOKEN.search(source, position)) is None:
            return
        position = token.end()
        if include := _INCLUDE.match(token["comment"] or ""):
            offset = token.start("comment") + include.start(1)
            yield Occurrence(offset, include[1], include[1], "#include")
        if token["attributes"] is None:
            continue
        element = token["name"].lower()
        yield from _in_tag(token)
        if element in _END_TAGS and not token["attributes"].endswith("/"):
            end = _END_TAGS[element].search(source, position)
            start, position = position, end.start() if end else len(source)
            if element == "style":
                yield from in_css(source[start:position], start)


def at_only_mentions(source: str, words: Collection[str]) -> Iterator[Occurrence]:
    """Those in the tags that hold the words, or none unless each word stands once in the page.

    For words that real links are known to spell out. The only mention of one is then that link
    and not a comment or a script, so what comes before it need not be read.
    """
    marks = [source.find(word) for word in words]
    if -1 in marks or _escapes(source):
        return
    if any(source.find(word, mark + 1) >= 0 for word, mark in zip(words, marks, strict=True)):
        return
    for start in sorted({source.rfind("<", 0, mark) for mark in marks}):
        if (token := _TOKEN.match(source, start)) and token["attributes"]:
            yield from _in_tag(token)


def in_css(source: str, offset: int = 0) -> Iterator[Occurrence]:
    return _each_of([href for _, href in css_references(source)], _no_comments(source), offset)


def _no_comments(css: str) -> str:
    return _CSS_COMMENT.sub(lambda comment: " " * len(comment[0]), css)


def _marks(source: str, words: Collection[str]) -> list[int]:
    marks = _escapes(source)
    for word in words:
        place = -1
        while (place := source.find(word, place + 1)) >= 0:
            marks.append(place)
    return sorted(marks)


def _escapes(source: str) -> list[int]:
    marks = [found.start() for found in _ESCAPED_IN_HTML.finditer(source)]
    # A search for one character is many times quicker than a pattern, and most pages have none.
    if (first := source.find("%")) >= 0:
        found = _ESCAPED_IN_URL.finditer(source, first, source.rfind("%") + 3)
        marks += [each.start() for each in found]
    return marks


def _in_tag(token: re.Match[str]) -> list[Occurrence]:
    element, attributes = token["name"].lower(), token["attributes"]
    read = _read_repeated if len(attributes) <= _LONGEST_CACHED else _read_attributes
    start, span = token.start("attributes"), token.span()
    return [
        Occurrence(start + offset, written, value, element, name, span)
        for offset, written, value, name in read(element, attributes)
    ]


def _read_attributes(element: str, attributes: str) -> list[tuple[int, str, str, str]]:
    """The offset, the two spellings and the attribute of each occurrence."""
    seen: set[str] = set()
    occurrences = []
    for found in _ATTRIBUTE.finditer(attributes):
        name, group = found[1].lower(), found.lastindex or 1
        if group == 1 or name in seen or name in _PROSE or name.startswith("aria-"):
            continue
        seen.add(name)
        value = written = found[group]
        if "&" in written:
            value = parse_tag(f"a {found[0]}>").attributes.get(name, written)
        offset = found.start(group)
        if name == "style":
            hrefs = [href for _, href in css_references(value)]
            parts = _each_of(hrefs, _no_comments(written), offset)
        elif name.endswith("srcset"):
            parts = _each_of(list(srcset_urls(value)), written, offset)
        elif element == "meta" and name == "content" and (refresh := parse_refresh(value)):
            parts = _each_of([refresh[1]] if refresh[1] else [], written, offset)
        elif name.endswith(("href", "src", "data", "poster")) or re.search("[/.?]", value):
            parts = iter([Occurrence(offset, written, value)])
        else:
            continue
        occurrences += [(part.offset, part.written, part.value, name) for part in parts]
    return occurrences


# A broken link in a menu or a footer is the same tag on every page.
_read_repeated = lru_cache(maxsize=1024)(_read_attributes)


def _each_of(hrefs: list[str], written: str, offset: int) -> Iterator[Occurrence]:
    """The URLs of a list or a style, each at its own start unless escapes disguise it."""
    position = 0
    for href in hrefs:
        for spelling in (href, href.replace("&", "&amp;")):
            place = written.find(spelling, position)
            while place > 0 and written[place - 1] not in "\"'(,;= \t\r\n":
                place = written.find(spelling, place + 1)
            if place >= 0:
                yield Occurrence(offset + place, spelling, href)
                position = place + len(spelling)
                break
        else:
            yield Occurrence(offset + position, href, href)


def text_of(source: str, occurrence: Occurrence) -> str | None:
    """What a visitor sees of a link: its words, or the alt of its image."""
    start, end = occurrence.tag
    if occurrence.element in ("a", "option") and occurrence.attribute != "style":
        stop = _LINK_END.search(source, end, end + _TEXT_WITHIN)
        markup = source[end : stop.start() if stop else end + _TEXT_WITHIN]
        return _words(markup) or _alt(markup)
    return _alt(source[start:end])


def _words(markup: str) -> str | None:
    return _tidy(_TOKEN.sub("", _LINE_BREAK.sub(" <br", markup)) if "<" in markup else markup)


def _alt(markup: str) -> str | None:
    return _tidy("".join(alt.groups(""))) if (alt := _ALT.search(markup)) else None


def _tidy(words: str) -> str | None:
    return " ".join(html.unescape(words).split())[:_LONGEST_TEXT] or None


class Lines:
    """Turns offsets into lines and columns from 1. It is quickest when they come in order."""

    def __init__(self, source: str) -> None:
        self._source, self._has_returns = source, "\r" in source
        self._offset, self._line, self._line_start = 0, 1, 0

    def place_of(self, offset: int) -> tuple[int, int]:
        if offset < self._offset:
            self._offset, self._line, self._line_start = 0, 1, 0
        source, start = self._source, self._offset
        self._line += source.count("\n", start, offset)
        last = source.rfind("\n", start, offset)
        if self._has_returns:
            self._line += source.count("\r", start, offset) - source.count("\r\n", start, offset)
            last = max(last, source.rfind("\r", start, offset))
        if last >= 0:
            self._line_start = last + 1
        self._offset = offset
        return self._line, offset - self._line_start + 1
