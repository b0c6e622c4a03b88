"""Reduces an answer to what the crawl needs to know of it."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from crawlproj.documents.document import Document
from crawlproj.documents.media import DOCUMENT_TYPES, HTML_TYPES, TEXT_TYPES, VAGUE_TYPES
from crawlproj.documents.readers import BUILT_IN, Readers
from crawlproj.options.site import SiteOptions
from crawlproj.site.page import CrawledPage, is_empty
from crawlproj.utils import times
from crawlproj.web import not_found
from crawlproj.web.identity import clean
from crawlproj.web.links import MENUS, NAVIGATION, PageLinks, scan_html
from crawlproj.web.logout import logout_links
from crawlproj.web.other_links import header_links, scripted_hrefs
from crawlproj.web.outages import is_outage_notice
from crawlproj.web.own_text import own_text
from crawlproj.web.refresh import parse_refresh
from crawlproj.web.routes import with_route, without_anchor
from crawlproj.web.urls import MalformedUrlError, is_http, normalize, resolve
from crawlproj.web.visible import needs_javascript

# With more links than this a page is not an empty shell, and its text need not be looked at.
_FEW_LINKS = 10
_FOLLOWED = NAVIGATION | MENUS
_EMBEDDED = frozenset({("embed", "src"), ("object", "data")})
# Raise it when pages are read in a new way, so that no 304 vouches for an old reading.
_VERSION = 1


@dataclass(frozen=True)
class Reading:
    """The options that decide what is read of an answer."""

    # The media types besides HTML that give an item.
    types: frozenset[str] = frozenset()
    obeys_robots: bool = True
    follows_routes: bool = False
    has_login: bool = False

    @classmethod
    def of(cls, options: SiteOptions, readers: Readers) -> "Reading":
        types = readers.added | DOCUMENT_TYPES if options.documents else readers.added
        return cls(types, options.obey_meta_robots, options.render != "never")

    @property
    def name(self) -> str:
        flags = self.obeys_robots, self.follows_routes, self.has_login, bool(self.types)
        return f"{_VERSION} {''.join(str(int(flag)) for flag in flags)}"

    @property
    def wanted_types(self) -> frozenset[str]:
        """The media types whose bodies are fetched."""
        vague = VAGUE_TYPES if self.types & DOCUMENT_TYPES else ()
        return self.types.union(HTML_TYPES, vague)


def read_page(
    reply: Document, readers: Readers = BUILT_IN, reading: Reading | None = None
) -> CrawledPage:
    reading = reading or Reading(readers.added)
    page = CrawledPage(reply.url, reply.status, times.iso(times.now()), reading=reading.name)
    if reply.is_redirect:
        target = reply.redirect_target()
        # A server that insists on its session parameter gets it.
        page.redirect = clean(target) if target and clean(target) != reply.url else target
        page.sets_cookie = "set-cookie" in reply.headers
    elif reply.succeeded:
        page.media_type = reply.media_type
        if reply.is_html or reply.media_type in reading.types:
            _read_body(page, reply, reading)
    return page


def _read_body(page: CrawledPage, reply: Document, reading: Reading) -> None:
    page.body_hash = hashlib.sha256(reply.body).hexdigest()
    page.is_empty = is_empty(reply)
    page.etag = reply.header("etag") or None
    page.last_modified = reply.header("last-modified") or None
    if reply.is_html:
        page.html, page.encoding = reply.decoded
        _read_html(page, page.html, reading)
    else:
        page.document = reply
        page.encoding = reply.decoded.encoding if reply.media_type in TEXT_TYPES else None
    _read_headers(page, reply, reading)
    if page.is_nofollow:
        page.links = []
    if reading.obeys_robots:
        page.obey_robots_header(reply)


def _read_html(page: CrawledPage, html: str, reading: Reading) -> None:
    encoding = page.encoding or "UTF-8"
    elements = _FOLLOWED | _EMBEDDED if reading.types else _FOLLOWED
    found = scan_html(html, page.url, encoding, elements=elements, fragments=reading.follows_routes)
    robots = found.robots if reading.obeys_robots else ()
    page.noindex, page.is_nofollow = "noindex" in robots, "nofollow" in robots
    page.canonical = found.canonical and clean(found.canonical)
    page.malformed, page.has_unread_links = found.malformed, found.truncated
    page.needs_javascript = len(found.links) <= _FEW_LINKS and needs_javascript(html)
    page.links = list(dict.fromkeys(map(clean, _targets(page, html, found, reading))))
    if reading.has_login:
        page.logout_links = sorted(map(clean, logout_links(html, page.url, encoding)))
        page.links = [url for url in page.links if url not in page.logout_links]
    if (refresh := found.refresh) and refresh.url:
        _refresh(page, refresh.delay, refresh.url)
    own = own_text(html)
    page.gist = own.hash if own.text or own.link_text else None
    page.is_notice = is_outage_notice(own)
    page.missing_hint, page.signature = not_found.judge(html, own, page.url)


def _targets(page: CrawledPage, html: str, found: PageLinks, reading: Reading) -> Iterator[str]:
    if reading.follows_routes:
        routes = (with_route(link.url, link.fragment) for link in found.links)
        yield from (without_anchor(url, html) for url in routes)
    else:
        yield from (link.url for link in found.links)
    yield from found.sequels
    # Behind a login, a button may well delete something.
    if not reading.has_login:
        hrefs = scripted_hrefs(html, in_scripts=not found.links)
        yield from _resolved(found.base or page.url, hrefs, reading, page.encoding)


def _read_headers(page: CrawledPage, reply: Document, reading: Reading) -> None:
    for relation, href in header_links(reply.headers.get("link", ())):
        for url in map(clean, _resolved(page.url, [href], reading)):
            if relation == "canonical":
                page.canonical = page.canonical or url
            elif relation in ("next", "prev", "previous"):
                page.links.append(url)
    if refresh := parse_refresh(reply.header("refresh")):
        for url in _resolved(page.url, [refresh[1]], reading):
            page.links.append(clean(url))
            _refresh(page, refresh[0], url)


def _refresh(page: CrawledPage, delay: float, url: str) -> None:
    if delay == 0 and clean(url) != page.url:
        page.redirect = clean(url)


def _resolved(
    base: str, hrefs: Iterable[str], reading: Reading, encoding: str | None = None
) -> Iterator[str]:
    for href in hrefs:
        with suppress(MalformedUrlError):
            if is_http(url := resolve(base, href, encoding or "UTF-8")):
                fragment = url.partition("#")[2] if reading.follows_routes else ""
                yield with_route(normalize(url), fragment)
