"""Start URLs from a site's sitemaps."""

import re
from collections import deque
from html import unescape
from io import BytesIO

from crawlproj.documents.document import Document
from crawlproj.run.outcome import Outcome
from crawlproj.site.patience import Patience
from crawlproj.site.scope import Scope
from crawlproj.web.compression import DamagedDataError, unpack_file
from crawlproj.web.decoding import decode
from crawlproj.web.fault import Fault, FaultKind
from crawlproj.web.frontier import Visit
from crawlproj.web.statuses import describe_status, is_transient_status
from crawlproj.web.urls import MalformedUrlError, is_http, normalize, origin, resolve

LARGEST_SITEMAP = 52_428_800  # the protocol's limit, unpacked
_DEEPEST_INDEX = 8  # redirects included; the protocol allows one index
# Not an XML parser: real sitemaps hold bare ampersands and stray text that would stop one.
_ROOT = re.compile(r"<([\w-]{1,20}:)?(urlset|sitemapindex)\b")
_FEED = re.compile(r"<(?:rss|feed|rdf:RDF)[\s>]")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_ENTITY = re.compile(r"&#?\w+;")


class SitemapReader:
    """Says which sitemap to fetch next, and collects the pages that they name."""

    def __init__(self, scope: Scope, outcome: Outcome) -> None:
        self.seeds: list[Visit] = []
        self.complete = True
        # By sitemap: the pages and further sitemaps that it names, or why it could not be read.
        self.pages: dict[str, list[str]] = {}
        self.parts: dict[str, list[str]] = {}
        self.unread: dict[str, Patience] = {}
        self._scope = scope
        self._outcome = outcome
        self._waiting: deque[Visit] = deque()
        self._seen: set[str] = set()

    def look_for(self, start_url: str, announced: list[str]) -> None:
        """The sitemaps that robots.txt announces, and those in the usual places."""
        site = origin(start_url)
        for href in announced:
            self._add(Visit(f"{site}/robots.txt"), href)
        for href in ("/sitemap.xml", "sitemap.xml"):
            if (url := normalize(resolve(start_url, href))) not in self._seen:
                self._seen.add(url)
                self._waiting.append(Visit(url))

    def next_sitemap(self) -> Visit | None:
        return self._waiting.popleft() if self._waiting else None

    def read(self, sitemap: Visit, reply: Document) -> None:
        if reply.is_redirect and (target := reply.redirect_target()):
            self.parts[sitemap.url] = [target]
            self._queue(sitemap.redirect_to(target))
        elif reply.succeeded:
            self._read_body(sitemap, reply.body)
        elif is_transient_status(reply.status):
            self._unread(sitemap, describe_status(reply.status), Patience.OUTAGE)
        else:
            # A sitemap is often missing for a moment, while it is being written anew.
            patience = Patience.SUSPICION if reply.status in (404, 410) else Patience.REFUSAL
            self.unread[sitemap.url] = patience
            # A sitemap whose address was only guessed need not exist.
            if sitemap.referrer or reply.status not in (403, 404, 410):
                self._unread(sitemap, describe_status(reply.status), patience)

    def failed(self, sitemap: Visit, fault: Fault) -> None:
        is_refusal = fault.kind is FaultKind.DISALLOWED
        self._unread(sitemap, fault.message, Patience.REFUSAL if is_refusal else Patience.OUTAGE)

    def _read_body(self, sitemap: Visit, body: bytes) -> None:
        try:
            is_index, hrefs = parse_sitemap(body)
        except ValueError as error:
            self.unread[sitemap.url] = Patience.REFUSAL
            if sitemap.referrer:
                self._unread(sitemap, str(error), Patience.REFUSAL)
            return
        if not hrefs:
            self.unread[sitemap.url] = Patience.SUSPICION
        for href in hrefs:
            if is_index:
                self._add(sitemap, href)
            elif url := self._resolve(sitemap, href):
                self.pages.setdefault(sitemap.url, []).append(url)
                self.seeds.append(Visit(url, 0, sitemap.url))

    def _add(self, parent: Visit, href: str) -> None:
        if url := self._resolve(parent, href):
            self.parts.setdefault(parent.url, []).append(url)
            self._queue(parent.link_to(url)._replace(redirects=parent.redirects))

    def _queue(self, sitemap: Visit) -> None:
        if sitemap.url in self._seen:
            return
        self._seen.add(sitemap.url)
        if not self._scope.is_on_site(sitemap.url):
            self._outcome.skipped.add("sitemaps on other sites", sitemap.url)
        elif sitemap.depth + sitemap.redirects > _DEEPEST_INDEX:
            self._unread(sitemap, "nested too deeply", Patience.REFUSAL)
        else:
            self._waiting.append(sitemap)

    def _resolve(self, sitemap: Visit, href: str) -> str | None:
        try:
            url = resolve(sitemap.url, href)
        except MalformedUrlError:
            self._outcome.skipped.add("malformed", f"{href} in {sitemap.url}")
            return None
        return normalize(url) if is_http(url) else None

    def _unread(self, sitemap: Visit, cause: str, patience: Patience) -> None:
        self.complete = False
        self.unread[sitemap.url] = patience
        self._outcome.problems.add(f"sitemap not read ({cause})", sitemap.url)


def parse_sitemap(body: bytes) -> tuple[bool, list[str]]:
    """Whether it is an index, and its addresses. Raises ValueError for anything else."""
    text = _COMMENT.sub("", decode(_unpacked(body), "text/plain").text)
    if root := _ROOT.search(text):
        loc = rf"<{root[1] or ''}loc\s*>\s*+(?:<!\[CDATA\[([^<]*?)\]\]>|([^<]*))"
        return root[2] == "sitemapindex", [
            literal or _ENTITY.sub(lambda entity: unescape(entity[0]), escaped)
            for literal, escaped in re.findall(loc, text)
        ]
    if _FEED.search(text[:2000]):
        return False, _feed_links(text)
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines or not is_http(lines[0]):
        raise ValueError("neither sitemap XML, a feed nor a list of URLs")
    return False, [line for line in lines if is_http(line)]


def _feed_links(text: str) -> list[str]:
    """The sitemap protocol admits RSS and Atom feeds."""
    import feedparser

    # From a stream, since feedparser would take a string for an address to fetch.
    feed = feedparser.parse(
        BytesIO(text.encode(errors="replace")),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
    )
    return [entry["link"] for entry in feed.entries if entry.get("link")]


def _unpacked(body: bytes) -> bytes:
    try:
        data = unpack_file(body, LARGEST_SITEMAP)
    except DamagedDataError as error:
        raise ValueError("damaged gzip") from error
    if data is None:
        raise ValueError("larger than 50 MB unpacked")
    return data
