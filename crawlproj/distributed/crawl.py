"""The rules of a crawl, for a worker that sees only some of its pages."""

from collections.abc import Iterable

from crawlproj.distributed.job import Job
from crawlproj.distributed.store import RedisCrawlStore
from crawlproj.documents.readers import BUILT_IN, Readers
from crawlproj.options.site import SiteOptions
from crawlproj.run.outcome import Outcome
from crawlproj.site.crawl import Crawl
from crawlproj.site.duplicates import FoundPage, Originals
from crawlproj.site.page import CrawledPage
from crawlproj.site.scope import Scope
from crawlproj.site.starts import StartUrls
from crawlproj.web.frontier import Frontier, Limits, Visit
from crawlproj.web.identity import page_key


class _CollectingFrontier(Frontier):
    """Collects visits for the shared queue. Its own seen set only saves calls to Redis."""

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self.visits: list[Visit] = []

    def add(self, visit: Visit, *, first: bool = False) -> bool:
        self._seen.add(visit.url)
        if self._limits.max_depth is not None and visit.depth > self._limits.max_depth:
            self._next_level[visit.url] = visit
        else:
            self.visits.append(visit)
        return True

    def retry_loop(self, visit: Visit, target: str) -> bool:
        """A job cannot be queued twice."""
        return False

    def finish(self, visit: Visit) -> None:
        """A job is finished in Redis, and only once its item is written."""

    @property
    def _at_max_depth(self) -> bool:
        return True


class _SharedOriginals(Originals):
    def __init__(self, frontier: Frontier, store: RedisCrawlStore) -> None:
        super().__init__(frontier.destination)
        self._store = store
        self.job = Job(Visit(""))
        self.was_too_many = False

    def at(self, url: str) -> str | None:
        return self._store.claimant(page_key(url))

    def original_of(self, page: CrawledPage) -> str | None:
        """If there is none, the page is accepted in the same step, before another worker's."""
        body = f"body {page.body_hash}"
        claim = self._store.claim(
            self.job, [*self._keys(page), body], [*self._own_keys(page), body]
        )
        self.was_too_many = claim is False
        return claim if isinstance(claim, str) else None

    def accept(self, page: CrawledPage) -> None:
        """`original_of` has done it."""


class _SharedStartUrls(StartUrls):
    def __init__(self, scope: Scope, store: RedisCrawlStore) -> None:
        super().__init__(scope, None)
        self._store = store

    def open_scope(self, found: FoundPage) -> str:
        folder = super().open_scope(found)
        self._store.note_start(folder, found.page.gist)
        return folder

    def _sources_of(self, url: str) -> Iterable[str]:
        """Another worker may have seen the redirects."""
        return self


class SharedCrawl(Crawl):
    """Each answer is handled between `open()` and `take_jobs()`, with nothing else in between."""

    frontier: _CollectingFrontier
    _originals: _SharedOriginals

    def __init__(
        self,
        options: SiteOptions,
        limits: Limits,
        outcome: Outcome,
        ledger: RedisCrawlStore,
        readers: Readers = BUILT_IN,
    ) -> None:
        super().__init__(options, limits, outcome, None, readers)
        self.frontier = _CollectingFrontier(limits)
        self.starts = _SharedStartUrls(self.scope, ledger)
        self._originals = _SharedOriginals(self.frontier, ledger)
        # The probes' answers would reach one worker only, and texts must not depend on which.
        self._missing = None
        self._store = ledger
        self._settled_starts = 0
        self._second_tries: list[Job] = []

    def open(self, job: Job) -> None:
        self._originals.job = job
        if job.is_start:
            self.starts.add(job.visit.url)
        if self._settled_starts != self._store.start_count:
            self._settled_starts = self._store.start_count
            self.admission.forget_refusals()
            for folder in self._store.starts():
                self.scope.add_start(folder)

    def take_jobs(self) -> list[Job]:
        while self.start_pages:
            self._queue_links(self.start_pages.pop())
        visits, self.frontier.visits = self.frontier.visits, []
        jobs, self._second_tries = self._second_tries, []
        return jobs + [Job(visit, visit.url in self.starts) for visit in visits]

    @property
    def is_full(self) -> bool:
        return self._originals.was_too_many

    def _preferred_url(self, found: FoundPage) -> str | None:
        return None if self._originals.job.is_second_try else super()._preferred_url(found)

    def _hold(self, found: FoundPage, preferred: str) -> None:
        """Another worker may fetch the preferred URL, so this page goes back in the queue."""
        self._second_tries.append(self._originals.job._replace(is_second_try=True))
