"""What a page or a style sheet links to and embeds, as a browser finds it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from crawlproj.web.css import css_references
from crawlproj.web.markup import MOST_TOKENS, Markup, Tag, Token, read_markup
from crawlproj.web.references import (
    KNOWN_ELEMENTS,
    LAZY,
    MENUS,
    NAVIGATION,
    PREVIEWS,
    TagReading,
    interest_in,
    is_refresh,
    read_tag,
    relations_of,
)
from crawlproj.web.refresh import parse_refresh
from crawlproj.web.resolver import LONGEST_CACHED, Resolver, join_in_folder
from crawlproj.web.robots import OWN_ROBOT
from crawlproj.web.unusable import why_unusable
from crawlproj.web.urls import MalformedUrlError, resolve, without_credentials

__all__ = [
    "KNOWN_ELEMENTS",
    "LAZY",
    "MENUS",
    "NAVIGATION",
    "PREVIEWS",
    "Link",
    "PageLinks",
    "Refresh",
    "scan_css",
    "scan_html",
]

_SEQUELS = frozenset({"next", "prev", "previous"})
# Each link repeats its base, so a long base is allowed fewer links.
_MOST_IN_URLS = 40_000_000


class Link(NamedTuple):
    url: str
    """Absolute, http(s) and normalized."""
    fragment: str
    element: str
    attribute: str
    nofollow: bool


class Refresh(NamedTuple):
    delay: float
    url: str | None
    """Normalized. None for a reload, and for a target that is not http(s)."""


@dataclass
class PageLinks:
    links: list[Link] = field(default_factory=list)
    """In document order, without duplicates."""
    malformed: list[str] = field(default_factory=list)
    base: str | None = None
    canonical: str | None = None
    robots: frozenset[str] = frozenset()
    refresh: Refresh | None = None
    anchors: frozenset[str] = frozenset()
    alternates: list[tuple[str, str]] = field(default_factory=list)
    """(hreflang, url)"""
    truncated: bool = False
    """Whether the page has more links and anchors than were read."""
    sequels: list[str] = field(default_factory=list)
    """The next and previous pages, as link elements name them."""
    unusable: list[str] = field(default_factory=list)
    """References to the author's own disk, and those with a mistyped scheme."""


def scan_html(
    text: str,
    url: str,
    encoding: str = "UTF-8",
    *,
    elements: frozenset[tuple[str, str]] | None = None,
    anchors: bool = False,
    fragments: bool = True,
    robot: str = OWN_ROBOT,
) -> PageLinks:
    """Scan the page at `url`. `elements` narrows the references, and nothing else."""
    wanted = KNOWN_ELEMENTS if elements is None else elements
    markup = read_markup(text, interest_in(wanted, anchors, fragments))
    tags = {source: read_tag(source, wanted) for source in markup.sources}

    base = _base(tags, markup, url, encoding)
    collector = _Collector(base or url, encoding, fragments)
    collector.add_tokens(islice(markup.tokens, collector.room), tags, ("a", "href") in wanted)
    page = collector.page()
    page.base = base
    page.truncated |= markup.truncated or len(markup.tokens) > collector.room
    for source, reading in tags.items():
        if reading.tag.name == "link":
            _note_relation(page, reading.tag, collector)
        elif reading.tag.name == "meta":
            _note_meta(page, reading.tag, collector, source in markup.fallback, robot)
    if anchors:
        names = (name for reading in tags.values() for name in reading.anchors)
        page.anchors = frozenset(filter(None, map(itemgetter(2), markup.tokens))).union(names)
    return page


def scan_css(text: str, url: str, encoding: str = "UTF-8") -> PageLinks:
    collector = _Collector(url, encoding, fragments=True)
    for kind, href in dict.fromkeys(css_references(text)):
        collector.add(href, "css", kind, nofollow=False)
    return collector.page()


class _Collector(Resolver):
    """Resolves one document's references and keeps the results."""

    def __init__(self, base: str, encoding: str, fragments: bool) -> None:
        super().__init__(base, encoding)
        self.room = min(MOST_TOKENS, _MOST_IN_URLS // (len(self.base) + 1))
        self._truncated = False
        self._fragments = fragments
        self._links: list[Link] = []
        self._malformed: dict[str, None] = {}
        self._unusable: dict[str, None] = {}

    def page(self) -> PageLinks:
        return PageLinks(
            list(dict.fromkeys(self._links)),
            list(self._malformed),
            truncated=self._truncated,
            unusable=list(self._unusable),
        )

    def add_tokens(
        self, tokens: Iterable[Token], tags: dict[str, TagReading], plain_links: bool
    ) -> None:
        # This loop runs for every link of a crawl, hence the locals and the bare constructor.
        folder, encoding, own_url = self.folder, self.encoding, self.own_url
        append, new = self._links.append, tuple.__new__
        for reference, fragment, _, source in tokens:
            if source:
                for href in tags[source].hrefs:
                    self.add(*href)
            elif reference and plain_links:
                if reference == "#":
                    url = own_url
                elif len(reference) <= LONGEST_CACHED:
                    url = join_in_folder(folder, reference, encoding)
                else:
                    url = ""
                if url:
                    append(new(Link, (url, fragment, "a", "href", False)))
                else:
                    mark = "#" if fragment and reference != "#" else ""
                    self.add(reference + mark + fragment, "a", "href", nofollow=False)

    def add(self, href: str, element: str, attribute: str, nofollow: bool) -> None:
        if len(self._links) + len(self._malformed) + len(self._unusable) >= self.room:
            self._truncated = True
            return
        try:
            url, fragment = self.locate(href)
        except MalformedUrlError:
            self._malformed[href] = None
            return
        if url:
            fragment = fragment if self._fragments else ""
            self._links.append(tuple.__new__(Link, (url, fragment, element, attribute, nofollow)))
        elif why_unusable(href):
            self._unusable[href] = None


def _base(tags: dict[str, TagReading], markup: Markup, url: str, encoding: str) -> str | None:
    for source, (tag, _, _) in tags.items():
        if tag.name == "base" and "href" in tag.attributes and source not in markup.fallback:
            try:
                base = resolve(url, tag.attributes["href"], encoding)
            except MalformedUrlError:
                return None
            return None if base.startswith(("data:", "javascript:")) else without_credentials(base)
    return None


def _note_relation(page: PageLinks, tag: Tag, collector: _Collector) -> None:
    relations = relations_of(tag)
    language = tag.attributes.get("hreflang", "").strip() if "alternate" in relations else ""
    if "href" not in tag.attributes or not (language or relations & {"canonical", *_SEQUELS}):
        return
    try:
        url, _ = collector.locate(tag.attributes["href"])
    except MalformedUrlError:
        return
    if "canonical" in relations and tag.attributes["href"] in page.unusable:
        # No visitor follows it, and packaged manuals give every page a file: canonical.
        page.unusable.remove(tag.attributes["href"])
    if url and "canonical" in relations and page.canonical is None:
        page.canonical = url
    if url and relations & _SEQUELS:
        page.sequels.append(url)
    if url and language:
        page.alternates.append((language, url))


def _note_meta(
    page: PageLinks, tag: Tag, collector: _Collector, is_fallback: bool, robot: str
) -> None:
    content = tag.attributes.get("content", "")
    if tag.attributes.get("name", "").strip().lower() in ("robots", robot):
        page.robots |= _robot_rules(content)
    if page.refresh or is_fallback or not is_refresh(tag):
        return
    if refresh := parse_refresh(content):
        delay, href = refresh
        try:
            url = collector.locate(href)[0] if href else ""
        except MalformedUrlError:
            return
        page.refresh = Refresh(delay, url or None)


def _robot_rules(content: str) -> set[str]:
    # The "none" of "max-image-preview: none" is a value, and forbids nothing.
    content = ":".join(part.strip() for part in content.lower().split(":"))
    rules = set(content.replace(",", " ").replace(";", " ").split())
    return rules - {"none"} | {"noindex", "nofollow"} if "none" in rules else rules
