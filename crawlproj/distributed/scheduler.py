"""scrapy-redis's scheduler, with leases: a page stays in Redis until its item is written out."""

import asyncio
import hashlib
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy_redis.dupefilter import RFPDupeFilter
from scrapy_redis.scheduler import Scheduler

from crawlproj.extensions.outcome import abort
from crawlproj.middlewares.offline import call_soon
from crawlproj.utils.errors import RunError

if TYPE_CHECKING:
    from crawlproj.distributed.spider import SiteWorker

_TICK = 0.1


class JobFilter(RFPDupeFilter):  # type: ignore[misc]
    def request_fingerprint(self, request: Request) -> str:
        """The inherited one would merge URLs that a server tells apart."""
        return hashlib.sha1(request.meta["job"].identity.encode()).hexdigest()


class LeasingScheduler(Scheduler):  # type: ignore[misc]
    def __init__(self, crawler: Crawler, worker: "SiteWorker") -> None:
        self.crawler, self.worker, self.store = crawler, worker, worker.store
        super().__init__(
            self.store.server,
            persist=True,
            queue_key=self.store.key("queue"),
            dupefilter=JobFilter(self.store.server, self.store.key("seen")),
        )
        # Retries of this worker's own jobs.
        self.own: deque[Request] = deque()
        self.has_ended = False
        self.timer: asyncio.TimerHandle | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        scheduler = cls(crawler, vars(crawler)["spider"])
        crawler.signals.connect(scheduler.leave, signals.engine_stopped)
        return scheduler

    def open(self, spider: "SiteWorker") -> None:
        """The inherited method is skipped, since its queue would unpickle what Redis holds."""
        self.spider = spider

    def __len__(self) -> int:
        return len(self.own) + self.worker.jobs_left

    def has_pending_requests(self) -> bool:
        return bool(self.own) or not self.has_ended

    def enqueue_request(self, request: Request) -> bool:
        if request.dont_filter:
            self.own.append(request)
            return True
        with self._ending_on_errors():
            return self.store.push(request.meta["job"], self.df.request_fingerprint(request))
        return False

    def next_request(self) -> Request | None:
        if self.timer is None and self.worker.has_joined:
            self.timer = asyncio.get_event_loop().call_later(_TICK, self._tick)
        return self.own.popleft() if self.own else self._lease()

    def leave(self) -> None:
        """The feeds are closed by now. Unfinished jobs return to the queue at once."""
        if self.timer:
            self.timer.cancel()
        if self.worker.has_joined and not self.has_ended:
            with self._ending_on_errors():
                self.worker.report(is_leaving=True)

    def _lease(self) -> Request | None:
        with self._ending_on_errors():
            if self.worker.has_room and not self.has_ended and (job := self.store.take()):
                return self.worker.take_on(job)
        return None

    def _tick(self) -> None:
        engine = self.crawler.engine
        with self._ending_on_errors():
            sys.stdout.flush()  # it may be a feed
            self.has_ended = not self.worker.report()
            if not self.has_ended:
                self.timer = asyncio.get_event_loop().call_later(_TICK, self._tick)
            # By itself an idle engine would look again only after five seconds.
            if engine.running and not self.worker.outcome.close_reason:
                if self.has_ended:
                    call_soon(self.crawler, self.worker.end)
                elif not engine.needs_backout() and (request := self._lease()):
                    engine.crawl(request)

    @contextmanager
    def _ending_on_errors(self) -> Iterator[None]:
        try:
            yield
        except (RunError, OSError) as error:
            abort(self.crawler, str(error))
