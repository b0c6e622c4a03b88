"""Chooses the pages that a site's template is learnt from, and keeps the others waiting for it."""

import hashlib
import heapq
from collections import deque
from collections.abc import Callable
from time import monotonic

from crawlproj.site.crawl import Crawl
from crawlproj.site.duplicates import FoundPage
from crawlproj.site.page import CrawledPage
from crawlproj.site.templates import Templates
from crawlproj.web.spool import Spool
from crawlproj.web.urls import origin

# Each level adds its own samples, since deeper pages often have another layout.
_PER_LEVEL, _MOST_SAMPLES = 24, 120
_SHORTEST_STALL = 5.0


class Sampler:
    """The choice depends on a level's URLs alone, so the order of answers cannot change a text.

    The chosen pages are fetched first. Until they have answered, their site's pages wait here.
    """

    def __init__(
        self, crawl: Crawl, templates: Templates, needs_template: Callable[[CrawledPage], bool]
    ) -> None:
        self._crawl, self._frontier, self._templates = crawl, crawl.frontier, templates
        self._needs_template = needs_template
        # By origin: the present level's choice, those of it still open, and the waiting pages.
        self._chosen: dict[str, set[str]] = {}
        self._open: dict[str, list[str]] = {}
        self._waiting: dict[str, list[str]] = {}
        # Those that may go on: the ones that waited, and the ones that did not have to.
        self._ready: deque[tuple[str, str | None]] = deque()
        self._pages: Spool[FoundPage] = Spool()
        self._passing: list[tuple[FoundPage, str | None]] = []
        self._depth = 0
        self._last_page_at, self._longest_gap = monotonic(), 0.0
        crawl.on_level = self.choose
        self.choose()

    def __len__(self) -> int:
        return len(self._ready) + sum(map(len, self._waiting.values()))

    @property
    def has_ready(self) -> bool:
        return bool(self._ready)

    def choose(self) -> None:
        """For a level that has just opened, or has just got the sitemaps' pages."""
        self._collect()
        level = self._frontier.queued()
        if self._depth != self._frontier.depth:
            self._depth = self._frontier.depth
            for site in self._waiting.keys() - level.keys():  # it has no more pages to learn from
                self._release(site)
        self._chosen.clear()
        # Under a page limit, a new order would change which pages get in.
        may_reorder = self._crawl.has_room_for(self._frontier.left_in_level)
        for site, urls in level.items():
            have = self._templates.count(site)
            if have < _MOST_SAMPLES and (have < _PER_LEVEL or len(urls) >= _PER_LEVEL / 4):
                chosen = heapq.nsmallest(_PER_LEVEL, urls, _hash) if may_reorder else urls
                self._open[site] = chosen[:_PER_LEVEL]
                self._chosen[site] = set(self._open[site])
                self._frontier.promote(site, self._chosen[site])

    def take(self, most: int, *, is_ending: bool) -> list[tuple[FoundPage, str | None]]:
        """The pages that may go on, each with the key of its template."""
        self._collect()
        if is_ending:
            self.release_all()
        taken, self._passing = self._passing, []
        ready = (self._ready.popleft() for _ in range(min(most, len(self._ready))))
        return [(self._pages.pop(url), key) for url, key in ready] + taken

    def release_if_stalled(self) -> bool:
        """A page that hangs must not keep the feed empty. A slow site is not a stalled one."""
        patience = max(_SHORTEST_STALL, 3 * self._longest_gap)
        if self._waiting and monotonic() - self._last_page_at > patience:
            self.release_all()
        return self.has_ready

    def release_all(self) -> None:
        for site in list(self._waiting):
            self._release(site)

    def _collect(self) -> None:
        found = self._crawl.take_found()
        for each in found:
            if self._is_chosen(each):
                self._templates.sample(each.page)
        for site in list(self._open):
            self._follow(site)
        for each in found:
            self._place(each)
        for site in [site for site in self._waiting if self._is_learnt(site)]:
            self._release(site)
        if self._pages.is_full:
            self.release_all()
        if found:
            self._longest_gap = max(self._longest_gap, monotonic() - self._last_page_at)
            self._last_page_at = monotonic()

    def _is_chosen(self, found: FoundPage) -> bool:
        url = found.visit.url
        if not found.visit.redirects:
            return url in self._chosen.get(origin(url), ())
        # It may come from another origin, as from http to https.
        chosen = (each for urls in self._chosen.values() for each in urls)
        return url in map(self._frontier.destination, chosen)

    def _follow(self, site: str) -> None:
        still_open = self._open[site]
        while still_open:
            end = self._frontier.destination(still_open[-1])
            if self._frontier.is_open(end):
                if end != still_open[-1]:
                    still_open.pop()
                    self._open.setdefault(origin(end), []).append(end)
                    self._frontier.promote(origin(end), {end})
                    continue
                return
            still_open.pop()
        del self._open[site]

    def _is_learnt(self, site: str) -> bool:
        return site not in self._open and self._templates.count(site) >= _PER_LEVEL

    def _place(self, found: FoundPage) -> None:
        url = found.page.url
        if not self._needs_template(found.page):
            self._passing.append((found, None))
        elif self._is_learnt(origin(url)):
            self._passing.append((found, self._templates.key_for(url)))
        else:
            self._crawl.keep_html(found.page)  # for a run that resumes this one
            self._waiting.setdefault(origin(url), []).append(url)
            self._pages.put(url, found)

    def _release(self, site: str) -> None:
        urls = self._waiting.pop(site)
        key = self._templates.key_for(urls[0])
        self._ready.extend((url, key) for url in urls)


def _hash(url: str) -> bytes:
    """Without the origin, so that a copy of a site on another port gives the same texts."""
    return hashlib.sha1(url.removeprefix(origin(url)).encode()).digest()
