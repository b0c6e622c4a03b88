"""Resumes an interrupted crawl, and tells what has changed since the last one."""

from collections import Counter
from collections.abc import Mapping, MutableMapping
from datetime import timedelta
from pathlib import Path
from typing import Any

from crawlproj.documents.media import OFFICE_TYPES, PDF
from crawlproj.run.outcome import Outcome
from crawlproj.site.crawl import Crawl
from crawlproj.site.gone import SITEMAPS, STARTS, Departures, find_departures
from crawlproj.site.leftovers import remove_leftovers
from crawlproj.site.patience import Patience
from crawlproj.site.seeds import SitemapReader
from crawlproj.site.store import DETAILS, EXTRACTED_FIELDS, RECHUNKED, SiteStore
from crawlproj.utils import times
from crawlproj.utils.text import counted
from crawlproj.web.identity import clean

# An interrupted crawl that is older than this has answers that are out of date.
_RESUMED_WITHIN = timedelta(hours=12)


class History:
    """Compares a crawl with what earlier ones reported, and counts the changes."""

    def __init__(
        self,
        memory: SiteStore,
        outcome: Outcome,
        keeps_html: bool = False,
        *,
        chunk_size: int | None = None,
        only_changes: bool = False,
    ) -> None:
        self._chunk_size = chunk_size or 0
        self._only_changes = only_changes
        self._kept_fields = (*EXTRACTED_FIELDS, "html") if keeps_html else EXTRACTED_FIELDS
        self.memory = memory
        self.changes: Counter[str] = Counter()
        self.replayed = 0
        self._outcome = outcome
        self._departures: Departures | None = None
        self._unread_sitemaps: dict[str, Patience] = {}

    def begin(self, starts: set[str], feeds: Mapping[Path, Mapping[str, Any]]) -> None:
        self._choose_to_resume()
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
        memory, read = self.memory, (reader.pages.keys() | reader.parts.keys())
        # Version 1 of the state did not tell which sitemap named which page.
        unassigned = [url for url in memory.links_of(SITEMAPS) if not url.startswith(SITEMAPS)]
        for url, patience in reader.unread.items():
            self._unread_sitemaps[SITEMAPS + url] = patience
            if unassigned:
                memory.keep_links(SITEMAPS + url, unassigned)
        for url in read:
            parts = [SITEMAPS + part for part in reader.parts.get(url, ())]
            memory.keep_links(SITEMAPS + url, [*parts, *map(clean, reader.pages.get(url, ()))])
        memory.keep_links(SITEMAPS, [SITEMAPS + url for url in read | reader.unread.keys()])

    def doubts_empty_answer(self, url: str, body_hash: str | None = None) -> bool:
        """A page that had a body is believed to be empty, or a notice, only if it stays so."""
        page = self.memory.last_answer(url)
        if page is None or page.body_hash in (None, body_hash) or page.is_empty or page.is_notice:
            return False
        self.memory.note_empty_answer(page)
        return page.empty_answers + 1 < Patience.REFUSAL

    def judge(self, item: MutableMapping[str, Any]) -> str:
        """Gives the item's `change`, and sets its `earlier_chunks`."""
        body_hash = item["body_hash"]
        is_from_state = item["html"] is None and item.get("body") is None
        if not is_from_state:
            self.memory.keep_text(
                item["url"], body_hash, {name: item.get(name) for name in self._kept_fields}
            )
        details = [item[name] for name in DETAILS]
        if item.get("content_type") in (PDF, *OFFICE_TYPES):
            # This is when the file was made, which is new each time that a site generates it.
            details[DETAILS.index("published")] = None
        if "earlier_chunks" in item:
            item["earlier_chunks"] = self.memory.most_chunks(item["url"])
        change = self.memory.report(
            *(item["url"], body_hash, item["content_hash"], details, item.get("fingerprint")),
            chunk_size=self._chunk_size,
            chunks=len(item.get("chunks") or ()),
        )
        if change == RECHUNKED:
            # The page is the same, but a feed of changes alone must carry its new chunks.
            change = "changed" if self._only_changes else "unchanged"
        self.changes[change] += 1
        return change

    def find_gone(self, crawl: Crawl) -> dict[str, int | None]:
        crawl.coverage.unread |= self._unread_sitemaps
        self._departures = find_departures(crawl, self.memory)
        self.memory.report_gone(self._departures.gone)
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
        if departures and departures.out_of_bounds:
            self._outcome.advice.append(
                f"{counted(departures.out_of_bounds, 'page')} of earlier crawls went unchecked "
                "under these options. If the site has moved, add its old start URL for one run."
            )
        if self._outcome.failures and self.changes.total() > self.changes["unchanged"]:
            self._outcome.advice.append("The next run reports these changes again.")

    def end(self, *, delivered: bool) -> None:
        """`delivered`: the crawl reached its end, and no item was lost on its way to a feed."""
        found = self._departures if delivered else None
        if found:
            self.memory.end_crawl(found.gone, found.doubted, found.forgotten)
        self.memory.close()
        if found:
            self._outcome.confirm_on_success(self.memory.receipt)

    def _choose_to_resume(self) -> None:
        """An old interrupted crawl starts again, unless it is the first or has done so once."""
        begun, is_second_try = self.memory.note("begun"), self.memory.note("second try")
        now = times.now().timestamp()
        is_old = begun and now - begun > _RESUMED_WITHIN.total_seconds()
        if is_old and self.memory.has_ended_a_crawl and not is_second_try:
            self.memory.begin_anew()
            self.memory.set_note("second try", True)
        elif not begun:
            self.memory.set_note("begun", now)
