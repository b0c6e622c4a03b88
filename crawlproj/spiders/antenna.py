import asyncio
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

from scrapy import Request, signals
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from twisted.python.failure import Failure

from crawlproj.antenna.checking.check import Check, Record
from crawlproj.antenna.checking.watch import Watch
from crawlproj.antenna.config.model import Remote, without_login
from crawlproj.antenna.formats.exchange import BadExchangeFileError
from crawlproj.antenna.remotes.index import RemoteFile
from crawlproj.antenna.run import AntennaRun, host_of
from crawlproj.downloader.results import document_of, fault_of, request_of
from crawlproj.items import CheckItem
from crawlproj.middlewares.offline import local_callback
from crawlproj.middlewares.robots import robots_of
from crawlproj.options.antenna import AntennaOptions
from crawlproj.options.run import RunOptions
from crawlproj.spiders.base import ProjectSpider, exact_request
from crawlproj.utils import times
from crawlproj.utils.text import counted
from crawlproj.web.credentials import Credentials
from crawlproj.web.fault import FaultKind
from crawlproj.web.statuses import describe_status
from crawlproj.web.urls import normalize, without_credentials

_REMOTE_PATIENCE = 3  # times DOWNLOAD_TIMEOUT: a remote's file is large, and worth many requests

Output = list[Request | CheckItem]


class AntennaSpider(ProjectSpider):
    """Finds when the watched pages changed, and publishes that for people and other antennas."""

    name = "antenna"
    option_groups = (AntennaOptions, RunOptions)
    item_class = CheckItem
    pipelines: ClassVar = {
        "crawlproj.pipelines.hinadi.HinaDiPipeline": 900,
        "crawlproj.pipelines.antenna_page.AntennaPagePipeline": 910,
        "crawlproj.pipelines.notices.NoticePipeline": 920,
    }
    # Many hosts with few pages each, and another run soon: wide, and not very patient.
    defaults: ClassVar = {
        "CONCURRENT_REQUESTS": 400,
        "DOWNLOAD_TIMEOUT": 10,
        "RETRY_TIMES": 1,
        "RETRY_EXCEPTIONS": [
            "scrapy.exceptions.DownloadFailedError",
            "scrapy.exceptions.ResponseDataLossError",
        ],
    }

    def prepare(self) -> None:
        self.round = AntennaRun(AntennaOptions.read(self.settings), self.outcome)
        for warning in self.round.config.warnings:
            self.logger.warning("%s", warning)
        total = counted(len(self.round.config.targets), "page")
        self.outcome.progress = lambda: f"{self.round.checked:,} of {total}"
        self.crawler.signals.connect(self.stopped, signals.engine_stopped)

    def own_files(self) -> tuple[str, Sequence[Path | None]]:
        options = AntennaOptions.read(self.settings)
        return str(options.config and options.config.resolve()), [options.output_dir, options.state]

    async def start(self) -> AsyncIterator[Any]:
        robots_of(self.crawler).remembered = self.round.store.robots_files(times.now())
        yield local_callback(self.begin)

    async def begin(self, response: Response) -> Output:
        files = await asyncio.gather(*map(self.fetch_remote, self.round.remotes))
        for remote, file in zip(self.round.remotes, files, strict=True):
            self.round.hear(remote, file, times.now())
        at_once = range(self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        return [
            output for _ in at_once for host in self.round.waiting for output in self.next_on(host)
        ]

    async def fetch_remote(self, remote: Remote) -> RemoteFile | BadExchangeFileError:
        url = self.round.source_of(remote)
        if not isinstance(url, str):
            return url
        request = self.request(url)
        request.meta["download_timeout"] = _REMOTE_PATIENCE * self.settings.getfloat(
            "DOWNLOAD_TIMEOUT"
        )
        try:
            reply = document_of(await self.crawler.engine.download_async(request))
        except Exception as error:
            return BadExchangeFileError(fault_of(error).message)
        if not reply.succeeded:
            return BadExchangeFileError(describe_status(reply.status))
        return RemoteFile(reply.body, min(reply.last_modified or times.now(), times.now()))

    def next_on(self, host: str) -> Output:
        watches = self.round.next_watches(host, times.now())
        return [
            self.request_for(each) if each.method else _item(self.round.conclude(each))
            for each in watches
        ]

    def request(self, url: str) -> Request:
        meta = {"credentials": Credentials.of(url)}
        return exact_request(
            normalize(url), callback=NO_CALLBACK, headers={"Cache-Control": "no-cache"}, meta=meta
        )

    def request_for(self, watch: Watch) -> Request:
        target = watch.check.target
        request = self.request(watch.url)
        # They go only to their own origin, wherever a meta refresh leads.
        request.meta["credentials"] = Credentials.of(target.request_url)
        request.method = watch.method or "GET"
        request.callback, request.errback = self.parse, self.failed
        request.cb_kwargs["watch"] = watch
        request.headers.update(watch.conditions())
        if self.round.own_url and not target.private:
            request.headers["Referer"] = without_credentials(self.round.own_url)
        if not self.round.waiting[host_of(target)]:
            # Idle connections to thousands of hosts would use up the process's files.
            request.headers["Connection"] = "close"
        return request

    def parse(self, response: Response, watch: Watch) -> Output:
        watch.check.seconds += response.meta.get("download_latency", 0)
        watch.answered(document_of(response), times.now())
        return self.go_on(watch)

    def failed(self, failure: Failure) -> Output:
        watch, fault = request_of(failure).cb_kwargs["watch"], fault_of(failure.value)
        if fault.kind is FaultKind.STOPPED:
            return []
        watch.failed(fault, times.now())
        return self.go_on(watch)

    def go_on(self, watch: Watch) -> Output:
        if watch.method:
            return [self.request_for(watch)]
        return [_item(self.round.conclude(watch)), *self.next_on(host_of(watch.check.target))]

    def closed(self, reason: str) -> None:
        """Scrapy calls this before the pipelines publish."""
        self.round.summarize()
        if reason == "finished" and not self.outcome.failures:
            self.round.store.commit(robots_of(self.crawler).fetched, times.now())

    def stopped(self) -> None:
        self.round.store.close()


def _caveat(record: Record) -> str | None:
    if record.frames:
        return f"made of frames; watch {' or '.join(record.frames)}"
    return "seems to need JavaScript" if record.needs_javascript else None


def _item(check: Check) -> CheckItem:
    target, record = check.target, check.record
    return CheckItem(
        name=without_login(target.name),
        url=without_login(target.url),
        title=target.plain_title or record.title or None,
        author=target.plain_author or record.author or None,
        comment=target.plain_comment or None,
        method=check.method,
        status=check.status,
        error=check.error,
        message=check.message or _caveat(record),
        last_modified=times.iso_or_none(record.shown_time),
        evidence=record.evidence if record.last_modified else None,
        source=record.source,
        changed=check.changed,
        diff=(record.changes[-1].diff or None) if check.changed else None,
        checked_at=times.iso(check.at),
        check=check,
    )
