"""Reads what a page says of itself, choosing among JSON-LD, Open Graph and meta elements."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlproj.documents.patterns import lazy_pattern
from crawlproj.maintext.byline import Byline
from crawlproj.maintext.jsonld import LinkedData
from crawlproj.maintext.published import iso_published

_LONGEST_VALUE = 4000
_MOST_ELEMENTS = 10
_MOST_ANCESTORS = 30
_MOST_AUTHORS = 50

# Names of meta elements, the most trusted first. "dc." stands for "dcterms." too.
_TITLES = ("og:title", "twitter:title", "dc.title", "citation_title", "headline")
_SITE_NAMES = ("og:site_name", "application-name")
_DESCRIPTIONS = ("description", "og:description", "twitter:description", "dc.description")
_AUTHORS = ("author", "article:author", "og:article:author", "dc.creator", "citation_author")
_DATES = """article:published_time og:article:published_time og:published_time datepublished
    dc.issued dc.date.issued citation_publication_date citation_date pubdate publishdate
    publish_date dc.date dc.created dc.date.created date""".split()
_LANGUAGES = ("content-language", "dc.language", "language", "inlanguage", "og:locale")

_INVISIBLE = lazy_pattern(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Not the ideographic space, which is part of how a Japanese title is written.
_BLANKS = lazy_pattern(r"[^\S\u3000]+")
_ADDRESS = lazy_pattern(r"(?:https?:|mailto:|www\.|[/#])\S*", re.I)
_BY = lazy_pattern(r"^by:? ", re.I)
_LANGUAGE_TAG = lazy_pattern(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?(-[-a-z0-9]+)?")
_HOME = lazy_pattern(r"(?:https?://[^/]+/?|\.?/)(?:index\.\w+)?")
_TITLE_SEPARATORS = tuple("|｜-–—:：·•»/／_")
_OTHERS_ITEMS = ("Comment", "Comments", "Review", "Answer", "Organization", "WebSite", "Person")


class Metadata(NamedTuple):
    title: str | None = None
    description: str | None = None
    author: str | None = None
    published: str | None = None
    language: str | None = None


def read_metadata(tree: LexborHTMLParser, url: str = "") -> Metadata:
    """A date in `url`, or in the page's canonical URL, only confirms one that the page shows."""
    page = _Page(tree)
    descriptions = chain(page.meta(_DESCRIPTIONS), page.linked.values("description"))
    dates = chain(page.linked.values("datePublished"), page.meta(_DATES))
    return Metadata(
        title=_title(page),
        description=_first(map(_clean, descriptions)),
        author=_first(map(_joined_names, _author_lists(page))),
        published=_first(map(iso_published, dates)) or page.shown_date(url),
        language=_first(map(_language_tag, _languages(page))),
    )


class _Page:
    """The sources. Those that most pages need are found in one pass over the tree."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self.tree = tree
        self._elements: defaultdict[str | None, list[LexborNode]] = defaultdict(list)
        for element in tree.css('meta, script[type*="ld+json" i], time, title'):
            self._elements[element.tag].append(element)
        self.linked = LinkedData(script.text() for script in self._elements["script"])
        self._contents: dict[str, list[str]] = {}
        for element in self._elements["meta"]:
            attributes = element.attributes
            content = attributes.get("content")
            if not content or ("itemprop" in attributes and _may_be_anothers(element)):
                continue
            for attribute in ("name", "property", "itemprop", "http-equiv"):
                if name := attributes.get(attribute):
                    name = name.strip().lower().replace("dcterms.", "dc.")
                    self._contents.setdefault(name, []).append(content)

    def meta(self, names: Iterable[str]) -> Iterator[str]:
        for name in names:
            yield from self._contents.get(name, ())

    @cached_property
    def byline(self) -> Byline | None:
        body = self.tree.body
        return None if body is None else Byline(body, self._headline(), self.tree.raw_html)

    def shown_date(self, url: str) -> str | None:
        if self.byline is None:
            return None
        return self.byline.published(self._elements["time"], self._urls(url))

    def _urls(self, url: str) -> Iterator[str]:
        yield url
        yield from self.meta(["og:url"])
        if (head := self.tree.head) and (canonical := head.css_first('link[rel="canonical"]')):
            yield canonical.attributes.get("href") or ""

    def _headline(self) -> LexborNode | None:
        """The heading that the title repeats, or else the first h1 that is no logo."""
        titles = " ".join([self.title(), *self.meta(["og:title"])])
        first = None
        for tag in ("h1", "h2", "h3"):
            texts = [(_clean(each.text()), each) for each in self.tree.tags(tag)[:_MOST_ELEMENTS]]
            named = [pair for pair in texts if len(pair[0]) > 1 and pair[0] in titles]
            for _, heading in sorted(named, key=lambda pair: titles.index(pair[0])):
                if not _leads_home(heading):
                    return heading
            if tag == "h1":
                first = next((each for text, each in texts if text and not _leads_home(each)), None)
        return first

    def title(self) -> str:
        for element in self._elements["title"]:
            if not any(each.tag in ("svg", "math") for each in _ancestors(element)):
                return _clean(element.text())
        return ""

    def headings(self) -> list[str]:
        """The h1 elements, other than a logo that links to the home page."""
        elements = self.tree.tags("h1")[:_MOST_ELEMENTS]
        texts = (_heading_text(each) for each in elements if not _leads_home(each))
        return list(filter(None, texts))


def _heading_text(heading: LexborNode) -> str:
    """Without ruby readings."""
    copy = heading.clone()
    copy.strip_tags(["rt", "rp"], recursive=True)
    return _clean(copy.text())


def _ancestors(element: LexborNode) -> Iterator[LexborNode]:
    parent = element.parent
    for _ in range(_MOST_ANCESTORS):
        if parent is None or not parent.is_element_node:
            return
        yield parent
        parent = parent.parent


def _may_be_anothers(meta: LexborNode) -> bool:
    """A date or an author in the body is left to `Byline`, which knows whose it is."""
    is_in_body = meta.parent is not None and meta.parent.tag != "head"
    is_byline = meta.attributes.get("itemprop") in ("datePublished", "author")
    return (is_in_body and is_byline) or _describes_another(meta)


def _describes_another(element: LexborNode) -> bool:
    """Whether the microdata item around the element is a comment, the publisher or the like."""
    for ancestor in _ancestors(element):
        if ancestor.tag in ("head", "body"):
            break
        if item_type := ancestor.attributes.get("itemtype"):
            return item_type.endswith(_OTHERS_ITEMS)
    return False


def _leads_home(heading: LexborNode) -> bool:
    links = (heading.parent, heading.css_first("a"))
    return any(each and _HOME.fullmatch(each.attributes.get("href") or "") for each in links)


def _title(page: _Page) -> str | None:
    plain = page.title()
    declared = list(filter(None, map(_clean, chain(page.meta(_TITLES), page.linked.titles()))))
    if plain and (not declared or declared[0] == plain == declared[-1]):
        return plain
    names = chain(page.meta(_SITE_NAMES), page.linked.site_names())
    site_names = {_clean(name).casefold() for name in names}
    own = [title for title in declared[:_MOST_ELEMENTS] if title.casefold() not in site_names]
    if not plain or plain.casefold() in site_names:
        logos = (_heading_text(each) for each in page.tree.tags("h1")[:_MOST_ELEMENTS])
        return _first(chain(own, [plain], page.headings(), declared, logos))
    headings = [each for each in page.headings() if each.casefold() not in site_names]
    return _first(title for title in own if not _is_template(title, plain, headings)) or plain


def _is_template(declared: str, plain: str, headings: list[str]) -> bool:
    """Whether <title> and the headings suggest that a declared title is only the site's name."""
    if any(declared in heading for heading in headings):
        return False
    if any(heading in plain and heading not in declared for heading in headings):
        return True
    return plain.endswith(declared) and (
        plain.removesuffix(declared).rstrip().endswith(_TITLE_SEPARATORS)
    )


def _author_lists(page: _Page) -> Iterator[Iterable[str]]:
    yield from page.linked.authors()
    for name in _AUTHORS:
        yield page.meta([name])
    if page.byline is not None:
        yield page.byline.authors()


def _joined_names(authors: Iterable[str]) -> str:
    names = dict.fromkeys(_BY.sub("", _clean(author)) for author in authors)
    people = [name for name in names if name and not _ADDRESS.fullmatch(name)]
    return ", ".join(people[:_MOST_AUTHORS])


def _languages(page: _Page) -> Iterator[str]:
    if (root := page.tree.root) is not None:
        yield root.attributes.get("lang") or ""
        yield root.attributes.get("xml:lang") or ""
    yield from page.meta(_LANGUAGES)
    yield from page.linked.values("inLanguage")


def _language_tag(written: str) -> str | None:
    # Content-Language may list several, and a POSIX locale ends in its encoding.
    first = _clean(written).partition(",")[0].partition(".")[0].strip()
    found = _LANGUAGE_TAG.fullmatch(first.lower().replace("_", "-"))
    if found is None or found[1] == "und" or not first.isascii():
        return None
    language, script, region, rest = found.groups("")
    return "-".join(filter(None, (language, script.title(), region.upper()))) + rest


def _clean(text: str) -> str:
    text = text.strip()[:_LONGEST_VALUE]
    if text.isprintable() and "  " not in text:
        return text.rstrip()
    return _BLANKS.sub(" ", _INVISIBLE.sub("", text)).strip()


def _first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)
