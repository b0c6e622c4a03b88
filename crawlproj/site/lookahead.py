"""What a crawl fetches while it waits for a slow page."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from crawlproj.site.crawl import Crawl
from crawlproj.site.page import CrawledPage
from crawlproj.web.fault import Fault
from crawlproj.web.frontier import Visit
from crawlproj.web.identity import page_key
from crawlproj.web.lookahead import Lookahead
from crawlproj.web.novelty import Novelty
from crawlproj.web.traps import Traps


class Fetched(NamedTuple):
    """How a request ended, before the crawl has learnt of it."""

    # With a fault, or after a 304, this is the last answer in the state.
    page: CrawledPage | None
    fault: Fault | None = None
    # Its body has just been read, and `Crawl.examine()` has not seen it.
    is_fresh: bool = False


class CrawlLookahead(Lookahead[Fetched]):
    """Keeps to the crawl's scope and page limit, and out of duplicates and traps."""

    def __init__(
        self, crawl: Crawl, settle: Callable[[Visit, Fetched], None], connections: int
    ) -> None:
        super().__init__(crawl.frontier, settle, connections)
        self._crawl = crawl
        # The crawl's own allowances must be spent in the crawl's order.
        self._traps = Traps() if crawl.admission.traps else None
        self._chosen_keys: set[str] = set()
        self._start_pages_offered = 0

    def _onward(self, visit: Visit, result: Fetched) -> Iterator[Visit]:
        if (page := result.page) is None:
            return
        if page.redirect:
            self._chosen_keys.discard(page_key(visit.url))  # as from http to https
            yield visit.redirect_to(page.redirect)
        new = [url for url in page.links if self._is_new(url) and self._crawl.wants(url)]
        trapped = {}
        if self._traps:
            is_unjudged = result.is_fresh and page.html
            novelty = self._traps.novelty(visit, page.html or "") if is_unjudged else page.novelty
            trapped = self._traps.sift(visit, Novelty(novelty), new)
        yield from (visit.link_to(url) for url in new if url not in trapped)

    def _choose(self, url: str) -> bool:
        if (key := page_key(url)) in self._chosen_keys or not self._crawl.wants(url):
            return False
        self._chosen_keys.add(key)
        return True

    def _has_room(self) -> bool:
        expected = self._frontier.left_in_level + len(self)
        return super()._has_room() and self._crawl.has_room_for(expected + 1)

    def _offer_upcoming(self) -> None:
        super()._offer_upcoming()
        for visit, page in self._crawl.start_pages[self._start_pages_offered :]:
            self._offer(self._onward(visit, Fetched(page)))
            self._start_pages_offered += 1
