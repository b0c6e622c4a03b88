from collections import deque
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar, Self, cast

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.misc import load_object
from twisted.python.failure import Failure

from crawlproj import __version__
from crawlproj.documents.document import Document
from crawlproj.downloader import patches
from crawlproj.downloader.results import document_of, fault_of, request_of
from crawlproj.extensions.stores import give_store
from crawlproj.feeds.checks import local_feeds, refuse_as_feed
from crawlproj.items import PageItem, feed_fields
from crawlproj.middlewares.credentials import take_secret_headers
from crawlproj.middlewares.offline import call_soon, local_callback
from crawlproj.options.documents import DocumentOptions, readers_of
from crawlproj.options.maintext import (
    ExtractContentOptions,
    MaintextOptions,
    extraction_arguments,
    wants_outline,
)
from crawlproj.options.render import RenderOptions
from crawlproj.options.run import RunOptions
from crawlproj.options.site import SiteOptions
from crawlproj.search.updating import IndexUpdate
from crawlproj.site.crawl import FOLLOWED_ONLY, Crawl
from crawlproj.site.duplicates import FoundPage
from crawlproj.site.history import History
from crawlproj.site.logins import Logins
from crawlproj.site.lookahead import CrawlLookahead, Fetched
from crawlproj.site.page import CrawledPage, is_empty
from crawlproj.site.reading import read_page
from crawlproj.site.revisits import conditions_for, confirm, contradicts
from crawlproj.site.sampling import Sampler
from crawlproj.site.scope import describe_bounds
from crawlproj.site.seeds import SitemapReader
from crawlproj.site.store import SiteStore
from crawlproj.site.templates import Templates
from crawlproj.spiders.base import ProjectSpider, exact_request
from crawlproj.spiders.page_items import gone_item, page_item
from crawlproj.spiders.pruning import prune_index
from crawlproj.spiders.seeding import fetch_sitemaps
from crawlproj.spiders.timer import call_when
from crawlproj.utils.errors import InputError, RunError
from crawlproj.utils.extras import needs_extra
from crawlproj.utils.text import counted, short_hash
from crawlproj.web.fault import Fault, FaultKind
from crawlproj.web.frontier import Visit
from crawlproj.web.lookahead import TICK
from crawlproj.web.not_found import is_probe
from crawlproj.web.statuses import describe_status, is_transient_status
from crawlproj.web.url_list import read_url_list
from crawlproj.web.urls import normalize, place_of
from crawlproj.web.validators import TRUSTED_ANSWERS

_BATCH = 100
# Fewer of the answers that were fetched ahead, since each brings its body back into memory.
_HELD_BATCH = 10
_EMPTY = Fault(FaultKind.OTHER, "an empty answer")
_NOTICE = Fault(FaultKind.OTHER, "an error or maintenance notice in place of the page")

Output = list[Request | PageItem]


class SiteSpider(ProjectSpider):
    """Crawls a site and yields each page once, with its main text."""

    name = "site"
    option_groups = (
        SiteOptions,
        MaintextOptions,
        ExtractContentOptions,
        DocumentOptions,
        RenderOptions,
        RunOptions,
    )
    item_class = PageItem
    repeatable_arguments: ClassVar = {"url": " ", "allow": "|", "deny": "|"}
    pipelines: ClassVar = {
        "crawlproj.pipelines.documents.DocumentPipeline": 90,
        "crawlproj.pipelines.workers.MaintextWorkersPipeline": 99,
        "crawlproj.pipelines.maintext.MaintextPipeline": 100,
        "crawlproj.pipelines.chunks.ChunkPipeline": 110,
        "crawlproj.pipelines.changes.ChangePipeline": 200,
        "crawlproj.pipelines.chunks.EditedChunkPipeline": 900,
        "crawlproj.pipelines.index.IndexPipeline": 910,
    }

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        if crawler.settings["REDIS_URL"] and cls is SiteSpider:
            if not find_spec("scrapy_redis"):
                raise RunError(needs_extra("REDIS_URL", "redis"))
            worker = load_object("crawlproj.distributed.spider.SiteWorker")
            return cast(Self, worker.from_crawler(crawler, *args, **kwargs))
        return super().from_crawler(crawler, *args, **kwargs)

    def prepare(self) -> None:
        self.options = options = SiteOptions.read(self.settings)
        listed = read_url_list(options.url_file) if options.url_file else []
        urls = [*options.url, *(each.url for each in listed)]
        self.logins = Logins(urls, take_secret_headers(self.settings) | dict(options.headers))
        give_store(self.crawler, self.logins)
        self.outcome.progress = self.progress
        self.subject_url = next((normalize(url) for url in urls), self.subject_url)
        self.readers = readers_of(self.settings)
        maintext = MaintextOptions.read(self.settings)
        self.learns = maintext.template and maintext.engine != "none"
        self.sampler: Sampler | None = None
        self.index: IndexUpdate | None = None
        if options.index and maintext.engine == "none":
            raise InputError(f"{options.label('index')} needs text, and the engine none gives none")
        added = ["html"] * options.html + ["chunks"] * bool(maintext.chunk_size)
        if added and not self.settings.getpriority("FEED_EXPORT_FIELDS"):
            self.settings.set("FEED_EXPORT_FIELDS", [*feed_fields(PageItem), *added], "default")
        self.plan(options, urls, self.describe_extraction(maintext))
        self.crawler.signals.connect(self.opened, signals.spider_opened)
        connections = self.settings.getint("CONCURRENT_REQUESTS")
        self.ahead = CrawlLookahead(self.crawl, self.settle, connections)
        self.has_asked_for_seeds = False

    def describe_extraction(self, maintext: MaintextOptions) -> str:
        """Equal for two runs that would give a body the same text. The state stores it."""
        options = self.options
        extraction = f"{__version__} {extraction_arguments(self.settings)}"
        extraction += self.readers.describe_added() + " html" * options.html
        extraction += f" render {options.render}" * (options.render != "never")
        extraction += " outline" * wants_outline(self.settings)
        return extraction + " no template" * (not maintext.template)

    def own_files(self) -> tuple[str, Sequence[Path | None]]:
        options = SiteOptions.read(self.settings)
        subject = options.url_file.resolve() if options.url_file else place_of(min(options.url))
        return str(subject), [options.state]

    def plan(self, options: SiteOptions, urls: list[str], extraction: str) -> None:
        for path in filter(None, (options.state, options.index)):
            refuse_as_feed(path, self.settings)
        limits = self.limits(options.depth)
        bounds = describe_bounds(options, urls, limits.max_depth)
        memory = SiteStore(options.state, extraction, bounds) if options.state else None
        self.history = memory and give_store(
            self.crawler,
            History(
                memory,
                self.outcome,
                options.html,
                chunk_size=MaintextOptions.read(self.settings).chunk_size,
                only_changes=options.emit == "changed",
            ),
        )
        if options.index:
            site = short_hash(repr(sorted(set(map(place_of, urls)))))
            self.index = give_store(self.crawler, IndexUpdate(options.index, site, bounds))
        self.crawl = Crawl(options, limits, self.outcome, memory, self.readers)
        for url in urls:
            self.crawl.start_at(url)
        if self.history:
            self.history.begin(self.crawl.starts, local_feeds(self.settings))
        if self.learns:
            templates = give_store(self.crawler, Templates(memory))
            self.sampler = Sampler(self.crawl, templates, self.needs_extraction)
        self.crawler.signals.connect(self.idle, signals.spider_idle)
        self.crawler.signals.connect(self.stopped, signals.engine_stopped)
        self.gone: deque[tuple[str, int | None]] | None = None

    def opened(self) -> None:
        """Whether there is a login is known only once the middlewares are built."""
        self.crawl.admission.reading = replace(self.crawl.reading, has_login=self.logins.is_in_use)

    async def start(self) -> AsyncIterator[Any]:
        call_when(self.crawler, self.ahead.tick, TICK, self.advance)
        if self.sampler is not None:
            call_when(self.crawler, self.sampler.release_if_stalled, TICK, self.advance)
        yield local_callback(self.advance)

    def advance(self, response: Response | None = None) -> Output:
        """The requests that may start now, and the items that are ready."""
        requests: Output = []
        replayed = claimed = 0
        while replayed < _BATCH and claimed < _HELD_BATCH:
            visit = (due := self.crawl.next_visit()) or self.ahead.take()
            if visit is None:
                break
            if due and self.ahead.claim(due):
                claimed += 1
            elif request := self.request_or_replay(visit, is_early=not due):
                requests.append(request)
            else:
                replayed += 1
        else:
            requests.append(local_callback(self.advance))
        if self.crawl.is_ready_for_seeds and not self.has_asked_for_seeds:
            self.has_asked_for_seeds = True
            requests.append(local_callback(self.read_sitemaps))
        return requests + self.ready_items()

    def ready_items(self) -> Output:
        if self.sampler is None:
            return [self.item(found) for found in self.crawl.take_found()]
        # A spider that is closing gets no further callback.
        is_closing = patches.is_closing(self.crawler.engine)
        is_ending = is_closing or self.crawl.is_full or self.crawl.is_finished
        ready = self.sampler.take(_BATCH if is_closing else _HELD_BATCH, is_ending=is_ending)
        more = [local_callback(self.advance)] if self.sampler.has_ready else []
        return [*(self.item(found, template) for found, template in ready), *more]

    def needs_extraction(self, page: CrawledPage) -> bool:
        return page.html is not None and not (self.history and self.history.memory.has_text(page))

    def request_or_replay(self, visit: Visit, *, is_early: bool) -> Request | None:
        """None if the state has the answer from an interrupted run of this crawl."""
        recalled = self.history and self.history.memory.recall(visit.url)
        is_known = (
            recalled and recalled.in_this_crawl and visit.url not in self.crawl.frontier.asked_again
        )
        if not (self.history and recalled and is_known):
            return self.page_request(visit, recalled.page if recalled else None)
        if is_early:
            self.ahead.pass_over(visit, Fetched(recalled.page))
        else:
            self.history.replayed += 1
            self.crawl.answered(visit, recalled.page)
        return None

    def page_request(self, visit: Visit, last_answer: CrawledPage | None) -> Request:
        reading = self.crawl.reading_for(visit.url)
        request = self.request(visit.url, wanted_types=reading.wanted_types)
        request.callback, request.errback = self.parse, self.failed
        if is_probe(visit.url):
            request.meta["dont_retry"] = True
        else:
            request.meta["was_page"] = bool(last_answer and last_answer.body_hash)
        if self.options.render != "never":
            request.meta["render"] = self.options.render
        request.cb_kwargs.update(visit=visit, last_answer=last_answer)
        request.headers.update(conditions_for(last_answer, reading) if last_answer else {})
        return request

    def request(self, url: str, **meta: Any) -> Request:
        meta |= {"dont_redirect": True, "credentials": self.logins.for_url(url)}
        return exact_request(url, callback=NO_CALLBACK, meta=meta)

    def parse(self, response: Response, visit: Visit, last_answer: CrawledPage | None) -> Output:
        reply, reading = document_of(response), self.crawl.reading_for(visit.url)
        if "#" in visit.url:
            reply.url = visit.url
        if is_transient_status(reply.status):
            fetched = Fetched(last_answer, Fault(FaultKind.OTHER, describe_status(reply.status)))
        elif reply.status != 304 or not last_answer:
            page = read_page(reply, reading=reading)
            fault = None if "download_stopped" in response.flags else self.doubt(reply, page)
            fetched = Fetched(last_answer, fault) if fault else Fetched(page, is_fresh=True)
        elif contradicts(last_answer, reply) and conditions_for(last_answer, reading):
            last_answer.answers_trusted = TRUSTED_ANSWERS
            return [self.page_request(visit, last_answer)]
        else:
            fetched = Fetched(confirm(last_answer, reply, reading))
        self.ahead.receive(visit, fetched)
        return self.advance()

    def doubt(self, reply: Document, page: CrawledPage) -> Fault | None:
        """Why an answer must not yet replace the stored page."""
        is_hollow = reply.succeeded and (is_empty(reply) or page.is_notice)
        if (
            is_hollow
            and self.history
            and self.history.doubts_empty_answer(page.url, page.body_hash)
        ):
            return _NOTICE if page.is_notice else _EMPTY
        return None

    def settle(self, visit: Visit, fetched: Fetched) -> None:
        page, fault, is_fresh = fetched
        if fault:
            self.crawl.failed(visit, fault, page)
        elif page:
            if is_fresh:
                self.crawl.examine(visit, page)
            if self.history:
                self.history.memory.keep_answer(page)
            self.crawl.answered(visit, page)

    def failed(self, failure: Failure) -> Output:
        fault = fault_of(failure.value)
        if fault.kind is FaultKind.STOPPED:
            return []
        arguments = request_of(failure).cb_kwargs
        self.ahead.receive(arguments["visit"], Fetched(arguments["last_answer"], fault))
        return self.advance()

    def item(self, found: FoundPage, template: str | None = None) -> PageItem:
        stored = self.history.memory.text_of(found.page) if self.history else None
        return page_item(found, template, stored)

    def idle(self) -> None:
        if self.crawl.is_waiting:
            return  # for a request that was dropped, whose errback is about to be called
        is_over = self.crawl.is_full or self.crawl.is_finished
        is_sound = not (self.outcome.items_lost or self.logins.is_lost)
        if not (is_over and is_sound) or self.gone is not None:
            return
        if not self.crawl.pages and FOLLOWED_ONLY in self.outcome.skipped.counts:
            self.outcome.fail("SITE_FOLLOW_ONLY matches every page, so nothing was read")
            return
        self.crawl.coverage.close_redirects(self.crawl.frontier.destination, self.crawl.starts)
        gone = self.history.find_gone(self.crawl) if self.history else {}
        self.gone = deque(sorted(gone.items()))
        if self.index:
            prune_index(self.index, self.crawl, self.history.memory if self.history else None)
        if gone:
            call_soon(self.crawler, self.report_gone)

    async def read_sitemaps(self, response: Response) -> Output:
        await self.seed_from_sitemaps(sorted(self.crawl.starts))
        return self.advance() if self.crawler.engine.running else []

    async def seed_from_sitemaps(self, starts: list[str]) -> None:
        reader = SitemapReader(self.crawl.scope, self.outcome)
        in_scope = filter(self.crawl.scope.covers, starts)
        if not await fetch_sitemaps(self.crawler, reader, in_scope, self.request):
            return
        self.outcome.done.append(f"The site's sitemaps name {counted(len(reader.seeds), 'URL')}.")
        if self.history:
            self.history.keep_seeds(reader)
        self.crawl.seed(reader.seeds)

    def report_gone(self, response: Response) -> Output:
        if not (self.gone and self.history):
            return []
        gone = [self.gone.popleft() for _ in range(min(_BATCH, len(self.gone)))]
        most_chunks = self.history.memory.most_chunks
        batch = [gone_item(url, status, most_chunks(url)) for url, status in gone]
        return [*batch, local_callback(self.report_gone)]

    def work_left(self) -> str | None:
        if self.crawl.is_waiting or not (self.crawl.is_full or self.crawl.is_finished):
            return counted(len(self.crawl.frontier), "URL")
        if self.sampler:
            return counted(len(self.sampler), "page")
        return "the pages that are gone" if self.history and self.gone != deque() else None

    def progress(self) -> str:
        return f"{counted(self.crawl.pages, 'page')}, {self.ahead.describe()}"

    def closed(self, reason: str) -> None:
        self.crawl.summarize(self.crawler.stats.get_value("document/unreadable", 0))
        if self.history:
            self.history.summarize()
        is_saved = self.settings.getdict("FEEDS") or self.settings["ITEM_PIPELINES"] or self.index
        if self.crawl.pages and not is_saved:
            self.outcome.advice.append(
                "Nothing was saved. Add -O pages.jsonl (or .json, .csv, .xml) to keep the pages."
            )

    def stopped(self) -> None:
        """Later than `closed`: only now are the feeds known to be written."""
        if self.history:
            finished = self.outcome.close_reason == "finished"
            self.history.end(delivered=finished and not self.outcome.items_lost)
