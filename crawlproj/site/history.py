"""A crawl's dealings with its earlier runs: conditional requests, replay and change."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from crawlproj.documents.document import Document
from crawlproj.run.outcome import Outcome
from crawlproj.site.crawl import Crawl
from crawlproj.site.gone import SITEMAPS, STARTS, Departures, find_departures
from crawlproj.site.identity import clean
from crawlproj.site.leftovers import remove_leftovers
from crawlproj.site.page import CrawledPage
from crawlproj.site.seeds import SitemapReader
from crawlproj.site.store import SiteStore
from crawlproj.utils import times
from crawlproj.utils.text import counted

EXTRACTED_FIELDS = (
    "title",
    "text",
    "description",
    "author",
    "published",
    "language",
    "content_hash",
)


class History:
    """Compares a crawl with what earlier ones reported, and counts the changes."""

    def __init__(self, memory: SiteStore, outcome: Outcome) -> None:
        self.memory = memory
        self.changes: Counter[str] = Counter()
        self.replayed = 0
        self._outcome = outcome
        self._departures: Departures | None = None

    def begin(self, starts: set[str], feeds: Mapping[Path, Mapping[str, Any]]) -> None:
        self.memory.keep_links(STARTS, [*self.memory.links_of(STARTS), *starts])
        offsets: dict[str, int] = self.memory.note("feed offsets") or {}
        for feed, options in feeds.items():
            if options.get("overwrite") or "postprocessing" in options:
                continue
            size = feed.stat().st_size if feed.is_file() else 0
            offset = offsets[str(feed)] = min(size, offsets.get(str(feed), size))
            if offset < size:
                own = {clean(url) for url in self.memory.linking_urls()}
                remove_leftovers(feed, options["format"], offset, own)
        self.memory.set_note("feed offsets", offsets)

    def keep_seeds(self, reader: SitemapReader) -> None:
        unconfirmed = [] if reader.complete and reader.seeds else self.memory.links_of(SITEMAPS)
        self.memory.keep_links(
            SITEMAPS, [*unconfirmed, *(clean(seed.url) for seed in reader.seeds)]
        )

    def judge(self, item: Mapping[str, Any]) -> str:
        body_hash = item["body_hash"]
        if (
            item["html"] is not None or item.get("body") is not None
        ):  # else the text came from the state
            self.memory.keep_text(
                item["url"], body_hash, {name: item[name] for name in EXTRACTED_FIELDS}
            )
        change = self.memory.report(item["url"], body_hash, item["content_hash"])
        self.changes[change] += 1
        return change

    def find_gone(self, crawl: Crawl) -> dict[str, int | None]:
        self._departures = find_departures(crawl, self.memory)
        self.changes["gone"] = len(self._departures.gone)
        return self._departures.gone

    def summarize(self) -> None:
        done, departures = self._outcome.done, self._departures
        if self.replayed:
            done.append(f"Resumed an interrupted crawl after {counted(self.replayed, 'URL')}.")
        counts = ", ".join(
            f"{self.changes[each]:,} {each}" for each in ("new", "changed", "unchanged", "gone")
        )
        done.append(f"Since the last crawl: {counts}.")
        if departures is None:
            self._outcome.advice.append("The same command goes on from here.")
        elif departures.doubted:
            missing = counted(len(departures.doubted), "page")
            done.append(f"Not called gone yet, in case of an outage: {missing}.")

    def end(self, *, delivered: bool) -> None:
        """Changes count as reported only once the feeds hold them; else they are told again."""
        if delivered and (found := self._departures):
            self.memory.end_crawl(found.gone, found.doubted, found.forgotten)
        self.memory.close()


def conditions_for(page: CrawledPage) -> dict[str, bytes]:
    """Only the validators that the server gave, byte for byte."""
    validators = {"If-None-Match": page.etag, "If-Modified-Since": page.last_modified}
    return {name: value.encode("latin-1") for name, value in validators.items() if value}


def confirm(page: CrawledPage, reply: Document) -> CrawledPage:
    """The stored page, as a 304 has just vouched for it."""
    page.fetched_at = times.iso(times.now())
    page.noindex |= "noindex" in reply.robots
    page.etag = reply.header("etag") or page.etag
    return page
