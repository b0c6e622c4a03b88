import asyncio
from collections.abc import AsyncIterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from scrapy import Request, signals
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from crawlproj.antenna.checking.watch import Watch
from crawlproj.antenna.config.model import Remote
from crawlproj.antenna.formats.exchange import BadExchangeFileError
from crawlproj.antenna.publish.items import fields_of
from crawlproj.antenna.remotes.index import RemoteFile
from crawlproj.antenna.run import AntennaRun, host_of
from crawlproj.antenna.saved_settings import add_saved
from crawlproj.documents.contents import ReadError
from crawlproj.downloader.results import document_of, fault_of, request_of
from crawlproj.extensions.stores import give_store
from crawlproj.items import CheckItem
from crawlproj.middlewares.offline import local_callback
from crawlproj.middlewares.robots import robots_of
from crawlproj.options.antenna import AntennaOptions
from crawlproj.options.documents import DocumentOptions, pool_of, readers_of
from crawlproj.options.render import RenderOptions
from crawlproj.options.run import RunOptions
from crawlproj.spiders.base import ProjectSpider, exact_request
from crawlproj.utils import times
from crawlproj.utils.text import counted
from crawlproj.web.credentials import Credentials
from crawlproj.web.fault import FaultKind
from crawlproj.web.routes import with_route
from crawlproj.web.statuses import describe_status
from crawlproj.web.urls import normalize, without_credentials

_REMOTE_TIMEOUT_FACTOR = 3  # a remote's file is large, and saves many requests

Output = list[Request | CheckItem]


class AntennaSpider(ProjectSpider):
    """Finds when the watched pages changed, and publishes that for people and other antennas."""

    name = "antenna"
    option_groups = (AntennaOptions, DocumentOptions, RenderOptions, RunOptions)
    item_class = CheckItem
    pipelines: ClassVar = {
        "crawlproj.pipelines.antenna_state.AntennaStatePipeline": 900,
        "crawlproj.pipelines.hinadi.HinaDiPipeline": 900,
        "crawlproj.pipelines.antenna_page.AntennaPagePipeline": 910,
        "crawlproj.pipelines.notices.NoticePipeline": 920,
    }
    # There are many hosts with few pages each, and the next run will try a slow one again.
    defaults: ClassVar = {
        "CONCURRENT_REQUESTS": 400,
        "DOWNLOAD_TIMEOUT": 10,
        "RETRY_TIMES": 1,
        "RETRY_EXCEPTIONS": [
            "scrapy.exceptions.DownloadFailedError",
            "scrapy.exceptions.ResponseDataLossError",
        ],
    }

    @classmethod
    def add_saved_settings(cls, settings: BaseSettings) -> None:
        if config := AntennaOptions.read(settings).config:
            add_saved(settings, config)

    def prepare(self) -> None:
        self.run = AntennaRun(
            AntennaOptions.read(self.settings),
            self.outcome,
            readers_of(self.settings),
            reads_apart=True,
        )
        self._pool = pool_of(self.settings)
        self.crawler.signals.connect(self._pool.close, signals.engine_stopped)
        give_store(self.crawler, self.run.store)
        give_store(self.crawler, self.run.items)
        for warning in self.run.config.warnings:
            self.logger.warning("%s", warning)
        valid = (each.request_url for each in self.run.config.targets if not each.problem)
        self.subject_url = next(map(normalize, valid), self.subject_url)
        total = counted(len(self.run.config.targets), "page")
        self.outcome.progress = lambda: f"{self.run.checked:,} of {total}"
        self.crawler.signals.connect(self.stopped, signals.engine_stopped)

    def own_files(self) -> tuple[str, Sequence[Path | None]]:
        options = AntennaOptions.read(self.settings)
        return str(options.config and options.config.resolve()), [options.output_dir, options.state]

    async def start(self) -> AsyncIterator[Any]:
        robots_of(self.crawler).remembered = self.run.store.robots_files(times.now())
        yield local_callback(self.begin)

    async def begin(self, response: Response) -> Output:
        files = await asyncio.gather(*map(self.fetch_remote, self.run.remotes))
        for remote, file in zip(self.run.remotes, files, strict=True):
            self.run.read_remote(remote, file, times.now())
        at_once = range(self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        return [
            output
            for _ in at_once
            for host in self.run.waiting
            for output in self.next_for_host(host)
        ]

    async def fetch_remote(self, remote: Remote) -> RemoteFile | BadExchangeFileError:
        url = self.run.source_of(remote)
        if not isinstance(url, str):
            return url
        request = self.request(url)
        request.meta["download_timeout"] = _REMOTE_TIMEOUT_FACTOR * self.settings.getfloat(
            "DOWNLOAD_TIMEOUT"
        )
        try:
            reply = document_of(await self.crawler.engine.download_async(request))
        except Exception as error:
            return BadExchangeFileError(fault_of(error).message)
        if not reply.succeeded:
            return BadExchangeFileError(describe_status(reply.status))
        return RemoteFile(reply.body, min(reply.last_modified or times.now(), times.now()))

    def next_for_host(self, host: str) -> Output:
        watches = self.run.next_watches(host, times.now())
        return [self.request_for(each) if each.method else self.item_for(each) for each in watches]

    def request(self, url: str) -> Request:
        meta = {"credentials": Credentials.of(url)}
        return exact_request(
            normalize(url), callback=NO_CALLBACK, headers={"Cache-Control": "no-cache"}, meta=meta
        )

    def request_for(self, watch: Watch) -> Request:
        target = watch.check.target
        request = self.request(watch.url)
        if watch.render != "never":
            request = request.replace(url=with_route(request.url, watch.fragment))
            request.meta["render"] = watch.render
            request.meta["render_optional"] = target.render
        # The login and the headers go only to their own origin, wherever a meta refresh leads.
        request.meta["credentials"] = Credentials.of(target.request_url, dict(target.headers))
        request.method = watch.method or "GET"
        request.callback, request.errback = self.parse, self.failed
        request.cb_kwargs["watch"] = watch
        request.headers.update(watch.conditions())
        if self.run.own_url and not target.private:
            request.headers["Referer"] = without_credentials(self.run.own_url)
        if not self.run.waiting[host_of(target)]:
            # Idle connections to thousands of hosts would use up the process's files.
            request.headers["Connection"] = "close"
        return request

    def parse(self, response: Response, watch: Watch) -> Output:
        watch.check.seconds += response.meta.get("download_latency", 0)
        watch.answered(document_of(response), times.now())
        return self.advance(watch)

    def failed(self, failure: Failure) -> Output:
        watch, fault = request_of(failure).cb_kwargs["watch"], fault_of(failure.value)
        if fault.kind is FaultKind.STOPPED:
            return []
        if fault.kind is FaultKind.DROPPED and not watch.has_page:
            self.run.skip(watch.check.target, fault.message, times.now())
            return self.next_for_host(host_of(watch.check.target))
        watch.failed(fault, times.now())
        return self.advance(watch)

    async def read_files(self, watch: Watch, response: Response) -> Output:
        while document := watch.unread:
            try:
                contents = await self._pool.read(document)
            except ReadError as error:
                watch.read(error)
            else:
                watch.read(contents)
        return self.advance(watch)

    def advance(self, watch: Watch) -> Output:
        if watch.unread:
            return [local_callback(partial(self.read_files, watch))]
        if watch.method:
            return [self.request_for(watch)]
        return [self.item_for(watch), *self.next_for_host(host_of(watch.check.target))]

    def item_for(self, watch: Watch) -> CheckItem:
        unreported = self.run.take_unreported(watch.check)
        fields = fields_of(check := self.run.finish_check(watch))
        # A copy, so that a pipeline which edits the list in place is seen to have done so.
        sent = fields | {"ignored": [dict(each) for each in fields["ignored"]]}
        sent = unreported.add_to(sent) if unreported else sent
        item = CheckItem(**sent, check=check)
        self.run.items.expect(item, check.target, fields, unreported)
        return item

    def work_left(self) -> str | None:
        left = len(self.run.config.targets) - self.run.checked - self.run.skipped
        left -= self.run.not_due
        return counted(left, "page") if left else None

    def closed(self, reason: str) -> None:
        """Scrapy calls this before the pipelines publish."""
        run = self.run
        run.summarize()
        if reason == "finished" and run.skipped and not run.checked:
            self.outcome.fail("no page was checked: a middleware dropped every request")
        if reason == "finished" and not self.outcome.failures:
            run.store.commit(robots_of(self.crawler).fetched, times.now(), run.items.keys_in_use)

    def stopped(self) -> None:
        self.outcome.confirm_on_success(self.run.store.receipt)
        self.run.store.close()
