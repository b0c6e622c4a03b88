import os
import socket
from collections.abc import AsyncIterator
from functools import partial
from typing import Any, ClassVar, Self, cast

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlproj.distributed.connection import connect
from crawlproj.distributed.crawl import SharedCrawl
from crawlproj.distributed.delay import SharedDelayMiddleware
from crawlproj.distributed.feeds import refuse_buffered_feeds, share_feeds
from crawlproj.distributed.job import Job
from crawlproj.distributed.sampling import SharedSampler
from crawlproj.distributed.store import RedisCrawlStore
from crawlproj.downloader.results import fault_of, request_of
from crawlproj.extensions.outcome import abort
from crawlproj.extensions.stores import give_store
from crawlproj.items import PageItem
from crawlproj.middlewares.offline import call_soon, local_callback
from crawlproj.options.site import SiteOptions
from crawlproj.site.duplicates import FoundPage
from crawlproj.site.scope import describe_bounds
from crawlproj.site.templates import Templates
from crawlproj.spiders.site import Output, SiteSpider
from crawlproj.utils.errors import InputError
from crawlproj.utils.text import counted
from crawlproj.web.fault import FaultKind
from crawlproj.web.identity import clean
from crawlproj.web.urls import normalize, origin


class JobMiddleware:
    """Finishes a job that gives no item, also when a user's spider middleware has dropped it."""

    def __init__(self, worker: "SiteWorker") -> None:
        self.worker = worker

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast(SiteWorker, crawler.spider))

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        has_item = False
        async for each in result:
            has_item |= not isinstance(each, Request)
            yield each
        if not has_item and self.worker.crawler.engine.running:
            self.worker.item_left(response)


class SiteWorker(SiteSpider):
    """What `site` becomes with REDIS_URL: one of any number of workers on one crawl."""

    crawl: SharedCrawl
    # For the names of feeds.
    worker = f"{socket.gethostname()}-{os.getpid()}"
    defaults: ClassVar = {
        "SCHEDULER": "crawlproj.distributed.scheduler.LeasingScheduler",
        "DOWNLOAD_DELAY_JITTER": 0,
    }

    def plan(self, options: SiteOptions, urls: list[str], extraction: str) -> None:
        settings, limits = self.settings, self.limits(options.depth)
        for name in ("state", "index"):
            if getattr(options, name):
                raise InputError(f"{options.label(name)} serves one process; drop it or REDIS_URL")
        if settings["SCHEDULER"] != self.defaults["SCHEDULER"]:
            raise InputError("REDIS_URL brings its own SCHEDULER; drop yours")
        refuse_buffered_feeds(settings)
        settings["DOWNLOADER_MIDDLEWARES_BASE"][SharedDelayMiddleware] = 960
        settings["SPIDER_MIDDLEWARES_BASE"][JobMiddleware] = -9_000
        starts = sorted({clean(normalize(url)) for url in urls})
        follow_only = options.follow_only and options.follow_only.source
        bounds = describe_bounds(options, starts, limits.max_depth)
        description = repr((bounds, follow_only, extraction))
        self.store = RedisCrawlStore(
            connect(settings), description, limits.max_depth, options.max_pages
        )
        if pages := self.store.join(afresh=settings.getbool("SCHEDULER_FLUSH_ON_START")):
            self.outcome.done.append(
                f"Joined an unfinished crawl after {counted(pages, 'page')}, "
                "which went to the feeds of its earlier workers."
            )
        if not (settings.getdict("FEEDS") or settings["ITEM_PIPELINES"]):
            self.logger.warning("This worker has no feed (-O): its pages are saved nowhere")
        share_feeds(settings, self.store, self.crawler)
        self.history = None
        self.crawl = SharedCrawl(options, limits, self.outcome, self.store, self.readers)
        for url in starts:
            self.crawl.start_at(url)
            if url.endswith("/") and len(starts) > 1:  # another start page may link here first
                self.crawl.scope.add_start(url)
        self.use_sitemaps = options.use_sitemaps
        self.window, self.origins = limits.window, set(map(origin, starts))
        self.has_joined, self.has_ended, self.jobs_left = False, False, 0
        self.busy: set[Job] = set()
        # Jobs whose page waits for its site's template.
        self.awaiting_template: set[Job] = set()
        self.shared_sampler = None
        if self.learns:
            self.shared_sampler = SharedSampler(self.store, give_store(self.crawler, Templates()))
        # Jobs pass from one list to the next at a report, by when the feeds have been flushed.
        self.just_done: list[Job] = []
        self.done: list[Job] = []
        for signal in (signals.item_scraped, signals.item_dropped):
            self.crawler.signals.connect(self.item_left, signal)
        for signal in (signals.item_error, signals.spider_error):
            self.crawler.signals.connect(self.give_up, signal)

    async def start(self) -> AsyncIterator[Any]:
        yield local_callback(self.join)

    def join(self, response: Response) -> None:
        self.queue_jobs()
        self.has_joined = True

    @property
    def has_room(self) -> bool:
        """Jobs beyond what its connections can take would only be kept from the other workers."""
        is_running = self.has_joined and not self.outcome.items_lost
        return is_running and len(self.busy) < self.window * len(self.origins)

    def take_on(self, job: Job) -> Request:
        self.busy.add(job)
        self.origins.add(origin(job.visit.url))
        request = self.page_request(job.visit, None)
        request.meta["job"], request.callback = job, self.work
        return request

    async def work(self, response: Response, **arguments: Any) -> Output:
        job = response.meta["job"]
        self.crawl.open(job)
        self.parse(response, **arguments)
        jobs, pages = self.crawl.take_jobs(), self.crawl.take_found()
        if job.is_start and self.use_sitemaps and self.crawl.scope.covers(job.visit.url):
            # Seeds go first, so that a page that is also linked has their depth.
            await self.seed_from_sitemaps([job.visit.url])
            if not self.crawler.engine.running:
                return []
        self.queue_jobs(jobs)
        if pages and self.shared_sampler and self.shared_sampler.hold(job, pages[0]):
            self.busy.discard(job)
            self.awaiting_template.add(response.meta.pop("job"))
            return []
        return [self.item_with_template(found) for found in pages]

    def failed(self, failure: Failure) -> Output:
        if fault_of(failure.value).kind is not FaultKind.STOPPED:
            self.crawl.open(job := request_of(failure).meta["job"])
            super().failed(failure)
            self.finish(job)
        return []

    def advance(self, response: Response | None = None) -> Output:
        """The scheduler gives out the requests, and `work` yields the items."""
        return []

    def item_with_template(self, found: FoundPage) -> PageItem:
        sampler = self.shared_sampler
        return self.item(found, sampler.templates.key_for(found.page.url) if sampler else None)

    def resume_with_template(self, job: Job, response: Response) -> Output:
        assert self.shared_sampler is not None
        self.awaiting_template.remove(job)
        self.busy.add(job)
        response.meta["job"] = job
        return [self.item_with_template(self.shared_sampler.take(job))]

    def queue_jobs(self, earlier: list[Job] | None = None) -> None:
        """Bypasses the spider's output, since jobs must be in Redis before their page is done."""
        for job in [*self.crawl.take_jobs(), *(earlier or ())]:
            meta = {"job": job, "verbatim_url": True}
            self.crawler.engine.crawl(Request(job.visit.url, meta=meta))

    def item_left(self, response: Response) -> None:
        if job := response.meta.get("job"):
            self.finish(job)

    def finish(self, job: Job) -> None:
        self.busy.discard(job)
        self.just_done.append(job)

    def give_up(self, failure: Failure) -> None:
        """Stops this worker, so that its job returns to the queue for another one."""
        abort(self.crawler, (self.outcome.failures or [failure.getErrorMessage()])[0])

    def report(self, *, is_leaving: bool = False) -> int:
        """Tell Redis what is done and what is still in hand. Gives the number of jobs left."""
        outcome, done, held = (
            self.outcome,
            self.done,
            [*self.busy, *self.awaiting_template, *self.just_done],
        )
        if is_leaving:
            done, held = done + self.just_done, [*self.busy, *self.awaiting_template]
        if outcome.items_lost:
            done, held = [], held + done
        # A failure that stops only this worker is not the crawl's.
        failure = outcome.failures[0] if outcome.failures and not outcome.items_lost else ""
        held, returned = ([], held) if is_leaving else (held, [])
        self.jobs_left = self.store.report(done, held, returned, failure)
        if self.shared_sampler and not is_leaving:
            for job in self.shared_sampler.release():
                call_soon(self.crawler, partial(self.resume_with_template, job))
        if not outcome.items_lost:
            self.done, self.just_done = self.just_done, []
        return self.jobs_left

    def end(self, response: Response) -> None:
        self.has_ended = True
        if failure := self.store.failure():
            self.outcome.fail(failure)
        self.outcome.done.append("The shared crawl is done.")

    def closed(self, reason: str) -> None:
        super().closed(reason)
        if reason != "finished":
            self.outcome.advice.append(
                "The crawl stays in Redis, and the same command goes on with it. "
                "-s SCHEDULER_FLUSH_ON_START=True starts anew."
            )

    def work_left(self) -> str | None:
        return None if self.has_ended else "the shared crawl"

    def progress(self) -> str:
        return f"{counted(self.crawl.pages, 'page')}, {self.jobs_left:,} to go for all workers"
