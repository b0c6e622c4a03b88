"""A worker's pages wait until the workers together have enough samples for a site's template."""

from time import monotonic

from crawlproj.distributed.job import Job
from crawlproj.distributed.store import RedisCrawlStore
from crawlproj.site.duplicates import FoundPage
from crawlproj.site.templates import Templates, sample_text
from crawlproj.web.spool import Spool
from crawlproj.web.urls import origin

_SAMPLES = 64
_LONGEST_STALL = 15.0


class SharedSampler:
    """The samples are a site's first pages to answer, whichever worker got them."""

    def __init__(self, store: RedisCrawlStore, templates: Templates) -> None:
        self._store, self.templates = store, templates
        self._waiting: dict[str, list[Job]] = {}
        self._pages: Spool[FoundPage] = Spool()
        self._counts: dict[str, tuple[int, float]] = {}

    def hold(self, job: Job, found: FoundPage) -> bool:
        """False if the page may go on at once. A held job stays leased to this worker."""
        site = origin(found.page.url)
        if self.templates.count(site) >= _SAMPLES or not (sample := sample_text(found.page)):
            return False
        self._store.add_sample(job, site, found.page.url, sample, _SAMPLES)
        self._waiting.setdefault(site, []).append(job)
        self._pages.put(job.identity, found)
        return True

    def release(self) -> list[Job]:
        """The jobs whose site has enough samples, or is unlikely to get more."""
        released: list[Job] = []
        is_ending = bool(self._waiting) and not self._store.has_pages_to_come()
        for site in list(self._waiting):
            count = self._store.sample_count(site)
            if self._counts.get(site, (None,))[0] != count:
                self._counts[site] = count, monotonic()
            is_stalled = monotonic() - self._counts[site][1] > _LONGEST_STALL
            if count >= _SAMPLES or is_ending or is_stalled or self._pages.is_full:
                for url, sample in self._store.samples(site, count).items():
                    self.templates.add(site, url, sample)
                released += self._waiting.pop(site)
        return released

    def take(self, job: Job) -> FoundPage:
        return self._pages.pop(job.identity)
