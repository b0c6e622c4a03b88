"""The date and the author that a page shows with its own entry."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import chain, islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawlproj.documents.blanks import HAS_UNSPACED, tidy
from crawlproj.documents.kinds import HEADINGS
from crawlproj.documents.nearby import class_of, first_elements
from crawlproj.documents.patterns import lazy_pattern
from crawlproj.maintext.entry import Entry
from crawlproj.maintext.published import iso_published

_MOST_CANDIDATES = 40
_LARGEST_MARK = 25
_LONGEST_LINE, _LONGEST_NAME, _MOST_WORDS_IN_NAME = 80, 60, 6
_TEXTS_BEFORE, _TEXTS_AFTER = 5, 12

_DATE_MARKS = '[class*="publish"], [itemprop~="datePublished"]'
_AUTHOR_MARKS = '[class*="author"], [rel~="author"], [itemprop~="author"]'
_PUBLISHED_NAME = lazy_pattern(
    r"(?<!status-)publish(?!er|ing)|pubdate|(?:entry|post)[-_]*date|posted", re.I
)
_DATE_NAME = lazy_pattern(r"(?<![a-z])(?:date|time)|byline", re.I)
_UNSPACED_LABELS = (
    "投稿日|公開日|掲載日|作成日|発表日|配信日|登録日|发布时间|发布日期|发表于|發布日期"
)
_PUBLISHED_LABEL = lazy_pattern(
    rf"(?:(?:{_UNSPACED_LABELS})時?|\b(?:published|posted|veröffentlicht|publié|publicado)"
    r"(?: (?:on|at|am|le|el|date))?)[\s:：】\]]*",
    re.I,
)
_HAS_UNSPACED_LABEL = lazy_pattern(_UNSPACED_LABELS)
_PUBLISHED_AFTER = lazy_pattern(r"\d[日 )）]*(?:公開|掲載|投稿|配信)\W*$")
_OTHER_DATE = lazy_pattern(
    r"updat|modif|edited|revis|\breview|aktualisiert|\bevent|deadline|expir|(?:start|end)_?-?date"
    r"|dtstart|dtend|更新|修正|改訂|開催|締切|期限|期間|(?<![稿開載成表信録])日時",
    re.I,
)
_AUTHOR_NAME = lazy_pattern(r"(?:^|[\s_-])authors?(?:[-_]*name)?(?:\s|$)", re.I)
_OTHER_AUTHOR = lazy_pattern(r"quot|book|photo|image|picture|caption|credit|(?:single|has)-author")
_AUTHOR_LABEL = lazy_pattern(
    r"(?:(?:written |posted |published )?by\b|author\s*(?=[:：])"
    r"|(?:投稿者|著者|執筆者?|筆者|作者)\s*(?=[:：]|$))[\s:：]*",
    re.I,
)
_NAME_CLASS = lazy_pattern(r"(?:^|\s)fn(?:\s|$)|name(?:\s|$)", re.I)
# With a weekday or the hours, it may well be the day of an event.
_DATE_ALONE = lazy_pattern(
    r"(?:令和|平成|[a-zA-Z]+\.? )?"
    r"[\d\s.,/年月日元-]+(?:(?:st|nd|rd|th|[A-Z][a-z]+),? \d{4}|(?::\d\d){2})?"
)
# A line in ASCII has no date without a year or a label.
_MAY_DATE = lazy_pattern(r"[0-9Pp](?:\d{3}|(?i:ubli|osted))")
_YEAR = lazy_pattern(r"\d{4}|令和|平成")
_NO_NAME = lazy_pattern(
    r"\d{4}|\d[:/]\d|[|:：。?]|\b(?:authors?|about|posts|profile|more|follow|by|on)\b", re.I
)


class _Sign(IntEnum):
    """What says that a date is the day of publication, the surest first."""

    MARKED = 0
    BESIDE_HEADLINE = 1
    NONE = 2


class _Found(NamedTuple):
    value: str
    element: LexborNode


class Byline:
    """Finds marked and labelled dates and names, and keeps those of the page's own entry."""

    def __init__(self, body: LexborNode, headline: LexborNode | None, source: bytes) -> None:
        self._body, self._headline, self._source = body, headline, source
        self._entry = Entry(headline)
        self._scope = self._entry.scope() or body
        after = self._entry.texts_beside(_TEXTS_AFTER, forwards=True)
        before = self._entry.texts_beside(_TEXTS_BEFORE, forwards=False)
        self._near = after + before
        self._nearest = {each.mem_id for each in after[:3] + before[:1]}

    def published(self, times: list[LexborNode], urls: Iterable[str]) -> str | None:
        dates: dict[_Sign, list[_Found]] = {sign: [] for sign in _Sign}
        for sign, found in self._dates(times):
            if self._entry.owns(found.element):
                dates[sign].append(found)
        for sign in (_Sign.MARKED, _Sign.BESIDE_HEADLINE):
            others = [] if sign is _Sign.MARKED else dates[_Sign.NONE]
            if dates[sign] and not _is_list(dates[sign], others):
                return _most_exact(dates[sign])
        others = dates[_Sign.BESIDE_HEADLINE] + dates[_Sign.NONE]
        known = list(urls) if others else []
        return next((each.value for each in others if _is_in_url(each.value, known)), None)

    def _marked(self, selector: str, word: bytes) -> list[LexborNode]:
        """Looking for the selector's word in the source is several times quicker than matching."""
        return self._scope.css(selector) if word in self._source else []

    def _dates(self, times: list[LexborNode]) -> Iterator[tuple[_Sign, _Found]]:
        marked = times[:_MOST_CANDIDATES] + self._marked(_DATE_MARKS, b"ublish")[:_MOST_CANDIDATES]
        near = {each.mem_id for text in self._near for each in _holders(text)} if marked else ()
        for element in marked:
            if value := _date_of(element):
                yield _sign_of(element, element.mem_id in near), _Found(value, element)
        for node in self._near + self._labels_elsewhere():
            if (parent := node.parent) is not None and (
                dated := _dated_line(node, parent, node.mem_id in self._nearest)
            ):
                yield dated[0], _Found(dated[1], parent)

    def _labels_elsewhere(self) -> list[LexborNode]:
        """A Japanese page often has its 掲載日 far above the headline, or at the end."""
        if self._headline is None or not HAS_UNSPACED.search(self._headline.text()):
            return []
        if not _HAS_UNSPACED_LABEL.search(self._body.text()):
            return []
        nodes = self._body.traverse(include_text=True)
        labels = (each for each in nodes if _HAS_UNSPACED_LABEL.search(each.text_content or ""))
        return list(islice(labels, _MOST_CANDIDATES))

    def authors(self) -> list[str]:
        candidates = self._marked(_AUTHOR_MARKS, b"uthor")
        marked = filter(_marks_author, candidates[: 5 * _MOST_CANDIDATES])
        named = (_Found(_name_in(each), each) for each in islice(marked, _MOST_CANDIDATES))
        found = self._own(named) or self._own(self._labelled_names())
        if not found:
            return []
        first = found[0].element
        alike = [each for each in found if _form(each.element) == _form(first)]
        together = [each.value for each in alike if _are_together(first, each.element)]
        # Other names in the same form but elsewhere are those of a thread's posts.
        return together if {each.value for each in alike} <= set(together) else []

    def _own(self, names: Iterable[_Found]) -> list[_Found]:
        return [each for each in names if _is_name(each.value) and self._entry.owns(each.element)]

    def _labelled_names(self) -> Iterator[_Found]:
        for node in self._near:
            text = (node.text_content or "").strip()
            if (label := _AUTHOR_LABEL.match(text)) and (parent := node.parent) is not None:
                rest = text[label.end() :]
                # "By car" is no byline.
                if not rest or not label[0].isascii() or _is_byline(parent):
                    yield _Found(tidy(rest or _text_beside(node, forwards=True)), parent)


def _is_byline(element: LexborNode) -> bool:
    return bool(re.search("byline|author|meta|posted", " ".join(map(class_of, _holders(element)))))


def _holders(node: LexborNode) -> list[LexborNode]:
    """The node if it is an element, and the two elements around it."""
    parent = node.parent
    nodes = (node, parent, parent and parent.parent)
    return [each for each in nodes if each is not None and each.is_element_node]


def _short_text(element: LexborNode) -> str:
    is_small = len(first_elements(element, _LARGEST_MARK)) < _LARGEST_MARK
    return tidy(element.text()[:2000]) if is_small else ""


def _text_beside(node: LexborNode, forwards: bool) -> str:
    """The nearest text on one side, such as the <dt> of a <dd>."""
    for _ in range(6):
        if (beside := node.next if forwards else node.prev) is None:
            if (parent := node.parent) is None:
                break
            node = parent
        elif text := tidy((node := beside).text_content or "") or (
            _short_text(node) if node.is_element_node else ""
        ):
            return text if len(text) <= _LONGEST_LINE and node.tag not in HEADINGS else ""
    return ""


def _date_of(element: LexborNode) -> str | None:
    get = element.attributes.get
    stated = (iso_published(get(key) or "") for key in ("datetime", "content", "title") if get(key))
    if value := next(filter(None, stated), None):
        return value
    text = _short_text(element)
    label = _PUBLISHED_LABEL.match(text)
    return iso_published(text[label.end() :] if label else text)


def _sign_of(element: LexborNode, is_near: bool) -> _Sign:
    get = element.attributes.get
    own = f"{get('class') or ''} {get('itemprop') or ''}"
    if "published" in own.lower() or "pubdate" in element.attributes:
        return _Sign.MARKED
    names = " ".join([own, *map(class_of, _holders(element)[1:2])])
    label = _text_beside(element, forwards=False)[-20:] + _short_text(element)
    if _OTHER_DATE.search(f"{names} {label}"):
        return _Sign.NONE
    if _PUBLISHED_NAME.search(names) or _PUBLISHED_LABEL.search(label):
        return _Sign.MARKED
    return _Sign.BESIDE_HEADLINE if is_near and not _is_in_sentence(element) else _Sign.NONE


def _is_in_sentence(element: LexborNode) -> bool:
    beside = (each.text_content or "" for each in (element.prev, element.next) if each is not None)
    return sum(sum(map(str.isalpha, text[:200])) for text in beside) > 20


def _dated_line(node: LexborNode, parent: LexborNode, is_nearest: bool) -> tuple[_Sign, str] | None:
    written = (node.text_content or "").strip()
    if len(written) > _LONGEST_LINE or (written.isascii() and not _MAY_DATE.search(written)):
        return None
    if parent.tag in ("time", "script", "option"):
        return None
    text = tidy(written).lstrip("[【(（|·•- ")
    if label := _PUBLISHED_LABEL.search(text):
        value = iso_published(text[label.end() :] or _text_beside(node, True).lstrip(":： "))
        is_own = not _OTHER_DATE.search(text[: label.start()][-4:])
        return (_Sign.MARKED, value) if value and is_own else None
    if not _YEAR.search(text) or not (value := iso_published(text)):
        return None
    if _PUBLISHED_AFTER.search(text):
        return _Sign.MARKED, value
    names = " ".join(map(class_of, _holders(node)))
    if _OTHER_DATE.search(f"{names} {_text_beside(node, False)[-20:]} {text}"):
        return _Sign.NONE, value
    is_named = _DATE_NAME.search(names) or _PUBLISHED_NAME.search(names)
    is_alone = is_nearest and _DATE_ALONE.fullmatch(text) and not _is_in_sentence(node)
    is_alone = is_alone and not any(each.tag in ("td", "dd") for each in _holders(node))
    return _Sign.BESIDE_HEADLINE if is_named or is_alone else _Sign.NONE, value


def _form(element: LexborNode) -> list[tuple[str | None, str]]:
    return [(each.tag, class_of(each).partition(" ")[0]) for each in _holders(element)]


def _are_together(first: LexborNode, second: LexborNode) -> bool:
    """Whether they share one short line."""
    around = {each.mem_id for each in _holders(first)}
    shared = next((each for each in _holders(second) if each.mem_id in around), None)
    return shared is not None and 0 < len(_short_text(shared)) <= 2 * _LONGEST_LINE


def _is_list(dates: list[_Found], others: list[_Found]) -> bool:
    """Several days written in one form are those of a list's entries."""
    first = dates[0]
    form = _form(first.element)
    alike = [
        each
        for each in dates + others
        if each.value[:10] != first.value[:10] and _form(each.element) == form
    ]
    # One other close by, and not marked alike, is the day of an update.
    is_update = len(alike) == 1 and alike[0] in others
    return bool(alike) and not (is_update and _are_together(first.element, alike[0].element))


def _most_exact(dates: list[_Found]) -> str:
    """The first date, with its time if the page gives that elsewhere."""
    day = dates[0].value[:10]
    return max((each.value for each in dates if each.value.startswith(day)), key=len)


def _is_in_url(value: str, urls: list[str]) -> bool:
    year, month, day = value[:10].split("-")
    written = re.compile(
        rf"(?<!\d){year}(?:([-/])0?{int(month)}\1 0?{int(day)}|{month}{day})(?!\d)", re.X
    )
    return any(map(written.search, urls))


def _marks_author(element: LexborNode) -> bool:
    get = element.attributes.get
    if element.tag == "body":
        return False
    if "author" in f"{get('rel')} {get('itemprop')}".split():
        return True
    names = get("class") or ""
    return bool(_AUTHOR_NAME.search(names)) and not _OTHER_AUTHOR.search(names)


def _name_in(element: LexborNode) -> str:
    elements = first_elements(element, _LARGEST_MARK)
    named = (
        each
        for each in elements
        if each.attributes.get("itemprop") == "name" or _NAME_CLASS.search(class_of(each))
    )
    links = (each for each in elements if each.tag == "a" and len(elements) < _LARGEST_MARK)
    texts = (
        each.attributes.get("content") or _short_text(each)
        for each in chain(named, links, [element])
    )
    text = next(filter(None, texts), "")
    label = _AUTHOR_LABEL.match(text)
    return (text[label.end() :] if label else text).strip(" ,|-–—/·•")


def _is_name(text: str) -> bool:
    return (
        0 < len(text) <= _LONGEST_NAME
        and len(text.split()) <= _MOST_WORDS_IN_NAME
        and any(map(str.isalpha, text))
        and not _NO_NAME.search(text)
    )
