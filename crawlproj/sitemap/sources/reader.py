"""Reads a page or a style sheet into an Answer, the same way on disk and live."""

from typing import NamedTuple

from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.sources.fingerprint import page_fingerprint
from crawlproj.sitemap.walk.answer import Answer, Verdict
from crawlproj.web.links import (
    KNOWN_ELEMENTS,
    LAZY,
    MENUS,
    PREVIEWS,
    PageLinks,
    scan_css,
    scan_html,
)
from crawlproj.web.robots import SEARCH_ROBOT

ALL_ELEMENTS = KNOWN_ELEMENTS | LAZY | MENUS | PREVIEWS
_IMAGE_SOURCES = ("src", "data-src", "data-lazy-src", "data-original")


class Reading(NamedTuple):
    links: PageLinks
    fingerprint: str | None


class Reader:
    def __init__(self, options: SitemapOptions) -> None:
        self._options = options
        self.reads_css = "*" in options.elements
        self.wants_fingerprints = options.lastmod == "content"
        named = (pair.partition(":")[::2] for pair in options.elements if pair != "*")
        self._elements = frozenset(named) | (ALL_ELEMENTS if self.reads_css else frozenset())

    def refuses(self, answer: Answer, size: int) -> bool:
        """Whether a page is over the size limit, which the answer then says."""
        if size > self._options.max_html_size:
            answer.unread = True
            answer.reason = "larger than SITEMAP_MAX_HTML_SIZE, so its links went unread"
        return answer.unread

    def scan_page(self, url: str, text: str, encoding: str) -> Reading:
        links = scan_html(
            text, url, encoding, elements=self._elements, anchors=True, robot=SEARCH_ROBOT
        )
        return Reading(links, page_fingerprint(text) if self.wants_fingerprints else None)

    def take_page(self, answer: Answer, url: str, reading: Reading) -> None:
        answer.links, answer.fingerprint = found, _ = reading
        answer.anchors, answer.canonical, answer.base = found.anchors, found.canonical, found.base
        if found.truncated:
            answer.unread, answer.anchors = True, None
            answer.reason = "it has too many links and anchors, so some went unread"
        answer.noindex |= "noindex" in found.robots
        if self._options.images:
            images = (
                x.url for x in found.links if x.element == "img" and x.attribute in _IMAGE_SOURCES
            )
            answer.images = tuple(dict.fromkeys(images))
        if self._options.hreflang:
            answer.alternates = tuple(dict.fromkeys(found.alternates))
        refresh = found.refresh if ("meta", "content") in self._elements else None
        if refresh and refresh.delay == 0 and refresh.url not in (None, url):
            answer.verdict, answer.reason = Verdict.REDIRECT, f"meta refresh to {refresh.url}"
            answer.redirect, answer.anchors = refresh.url, None

    def take_css(self, answer: Answer, url: str, text: str, encoding: str) -> None:
        answer.links = scan_css(text, url, encoding)
        if answer.links.truncated:
            answer.unread, answer.reason = True, "it has too many links, so some went unread"
