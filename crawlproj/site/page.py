"""All that a crawl needs to know of one answer."""

import hashlib
from dataclasses import dataclass, field

from crawlproj.documents.document import Document
from crawlproj.documents.readers import BUILT_IN, Readers
from crawlproj.site.identity import clean
from crawlproj.utils import times
from crawlproj.web.links import NAVIGATION, scan_html
from crawlproj.web.visible import needs_javascript, text_pieces

# With more links than this a page is not an empty shell, and its text need not be looked at.
_FEW_LINKS = 10


@dataclass(slots=True)
class CrawledPage:
    """The state stores these fields by name."""

    url: str
    status: int
    fetched_at: str
    # The target of a 3xx or of an immediate meta refresh.
    redirect: str | None = None
    links: list[str] = field(default_factory=list)
    malformed: list[str] = field(default_factory=list)
    canonical: str | None = None
    noindex: bool = False
    # None unless the answer was an HTML page, or a document that a user's reader reads.
    body_hash: str | None = None
    encoding: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    needs_javascript: bool = False
    novelty: int = 0
    # A hash of the longest run of text: for start pages, and pages with another canonical.
    gist: str | None = None
    # None for a page from the state whose text is already extracted.
    html: str | None = None
    # In place of `html`, for a user's reader. It is not stored.
    document: Document | None = None
    # X-Robots-Tag said noindex or nofollow.
    has_robots_header: bool = False
    # Since this body was fetched: the 304s, and the empty answers in a row.
    answers_trusted: int = 0
    empty_answers: int = 0
    is_empty: bool = False
    # It has more links than are read of one page.
    has_unread_links: bool = False

    def obey_robots_header(self, reply: Document) -> None:
        robots = reply.robots
        self.has_robots_header = bool(robots & {"noindex", "nofollow"})
        self.noindex |= "noindex" in robots
        if "nofollow" in robots:
            self.links = []

    @property
    def is_indexable(self) -> bool:
        return bool(self.body_hash) and not self.noindex and not self.redirect

    @property
    def has_left(self) -> bool:
        """The site says that no page is to be found at this URL any more."""
        return self.status in (301, 308, 404, 410) or (self.status < 300 and not self.is_indexable)


def is_empty(reply: Document) -> bool:
    return not reply.body or reply.body.isspace()


def text_hash_of(html: str) -> str:
    return hashlib.sha256(max(text_pieces(html), key=len, default="").encode()).hexdigest()[:16]


def read_page(reply: Document, readers: Readers = BUILT_IN) -> CrawledPage:
    page = CrawledPage(reply.url, reply.status, times.iso(times.now()))
    if reply.is_redirect:
        target = reply.redirect_target()
        # A server that insists on its session parameter gets it.
        page.redirect = clean(target) if target and clean(target) != reply.url else target
    elif reply.succeeded and (reply.is_html or reply.media_type in readers.added):
        page.body_hash = hashlib.sha256(reply.body).hexdigest()
        page.is_empty = is_empty(reply)
        page.etag = reply.header("etag") or None
        page.last_modified = reply.header("last-modified") or None
        if reply.is_html:
            _read_html(page, reply)
        else:
            page.document = reply
        page.obey_robots_header(reply)
    return page


def _read_html(page: CrawledPage, reply: Document) -> None:
    page.html, page.encoding = reply.decoded
    found = scan_html(page.html, page.url, page.encoding, elements=NAVIGATION, fragments=False)
    page.noindex = "noindex" in found.robots
    page.canonical = found.canonical and clean(found.canonical)
    page.malformed, page.has_unread_links = found.malformed, found.truncated
    page.needs_javascript = len(found.links) <= _FEW_LINKS and needs_javascript(page.html)
    if "nofollow" not in found.robots:
        page.links = list(dict.fromkeys(clean(link.url) for link in found.links))
    if (refresh := found.refresh) and refresh.delay == 0 and refresh.url:
        page.redirect = None if clean(refresh.url) == page.url else clean(refresh.url)
