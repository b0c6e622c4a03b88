"""Decides which pages are extracted in a worker process, and keeps the result until it is used."""

import sys
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from crawlproj.maintext import Extract
from crawlproj.maintext.workers.connection import WorkerConnection
from crawlproj.maintext.workers.job import ExtractionJob
from crawlproj.utils.processes import usable_cores

# A worker costs memory and a start, so it takes so many seconds of extraction to call for one,
# and so large a share of the run's time. A throttled crawl never gets there.
_LEAST_SECONDS, _LEAST_SHARE = 0.15, 0.15
# A larger page would double the run's peak memory.
_LONGEST_PAGE = 2_000_000


class ExtractionPool:
    """`extract` gives the same result whether or not `extract_ahead` was awaited for the page.

    So nothing is lost if a worker fails, or if the page is edited between the two calls.
    """

    def __init__(self, size: int, clock: Callable[[], float] = monotonic) -> None:
        # Twisted's loop on Windows cannot wait for pipes.
        self._unstarted = 0 if sys.platform == "win32" else min(size, usable_cores() - 1)
        self._workers: list[WorkerConnection] = []
        self._ready: tuple[ExtractionJob, Extract] | None = None
        self._clock = clock
        self._since, self._spent = clock(), 0.0
        self.taken_from_workers = 0

    async def extract_ahead(self, job: ExtractionJob) -> None:
        """Returns at once unless a worker has room, so that this process does its share too."""
        if self._unstarted and self._is_the_limit():
            await self._start_worker()
        worker = next((each for each in self._workers if each.has_room), None)
        if worker and len(job.html) <= _LONGEST_PAGE:
            found = await worker.extract(job)
            self._ready = None if found is None else (job, found)

    def extract(self, job: ExtractionJob) -> Extract:
        ready, self._ready = self._ready, None
        if ready and ready[0] == job:
            self.taken_from_workers += 1
            return ready[1]
        started = self._clock()
        found = job.run()
        self._spent += self._clock() - started
        return found

    def close(self) -> None:
        self._unstarted = 0
        while self._workers:
            self._workers.pop().close()

    def _is_the_limit(self) -> bool:
        return self._spent > max(_LEAST_SECONDS, _LEAST_SHARE * (self._clock() - self._since))

    async def _start_worker(self) -> None:
        self._unstarted -= 1
        self._since, self._spent = self._clock(), 0.0
        with suppress(OSError):
            self._workers.append(worker := WorkerConnection())
            await worker.connect()
