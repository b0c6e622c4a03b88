from collections.abc import AsyncIterator
from typing import Any, ClassVar

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlproj import times
from crawlproj.antenna import check as checks
from crawlproj.antenna.config import Target
from crawlproj.antenna.wdb import read_config
from crawlproj.downloads import fault_of, reply_of, request_of
from crawlproj.errors import InputError
from crawlproj.items import CheckItem
from crawlproj.middlewares.offline import turn
from crawlproj.options.antenna import AntennaOptions
from crawlproj.spiders.base import ProjectSpider, exact_request
from crawlproj.text import counted
from crawlproj.web.credentials import Credentials
from crawlproj.web.urls import normalize, without_credentials


class AntennaSpider(ProjectSpider):
    """Finds when the watched pages changed, and publishes that for people and other antennas."""

    name = "antenna"
    option_groups = (AntennaOptions,)
    item_class = CheckItem
    pipelines: ClassVar = {
        "crawlproj.pipelines.hinadi.HinaDiPipeline": 900,
        "crawlproj.pipelines.antenna_page.AntennaPagePipeline": 910,
    }

    def prepare(self) -> None:
        self.options = AntennaOptions.read(self.settings)
        if self.options.config is None:
            raise InputError("antenna needs its pages: -a config=config.wdb (ANTENNA_CONFIG)")
        self.config = read_config(self.options.config)
        for warning in self.config.warnings:
            self.logger.warning("%s", warning)
        for remote in self.config.remotes:
            self.outcome.skipped.add("remote antennas, which are not read", remote.name)
        self.checked = 0
        self.outcome.progress = lambda: (
            f"{self.checked:,} of {counted(len(self.config.targets), 'page')}"
        )

    async def start(self) -> AsyncIterator[Any]:
        yield turn(self.begin)

    def begin(self, response: Response) -> list[Request | CheckItem]:
        return [
            self.item(check)
            if (check := checks.without_request(target, times.now()))
            else self.request_for(target, checks.first_method(target))
            for target in self.config.targets
        ]

    def request_for(self, target: Target, method: str) -> Request:
        return exact_request(
            normalize(target.request_url),
            method=method,
            callback=self.parse,
            errback=self.failed,
            cb_kwargs={"target": target, "method": method},
            meta={"credentials": Credentials.of(target.request_url)},
        )

    def parse(self, response: Response, target: Target, method: str) -> Request | CheckItem:
        reply, now = reply_of(response), times.now()
        if method == "HEAD" and not checks.head_suffices(reply, now):
            return self.request_for(target, "GET")
        return self.item(checks.check_reply(target, method, reply, now, self.options.timezone))

    def failed(self, failure: Failure) -> CheckItem:
        request = request_of(failure)
        target, fault = request.cb_kwargs["target"], fault_of(failure.value)
        return self.item(checks.check_fault(target, request.method, fault, times.now()))

    def item(self, check: checks.Check) -> CheckItem:
        target = check.target
        self.checked += 1
        if check.message:
            self.outcome.problems.add(check.message, f"{target.name} ({target.url})")
        return CheckItem(
            name=target.name,
            url=without_credentials(target.url),
            title=target.title or check.title or None,
            author=target.author or check.author or None,
            comment=target.comment or None,
            method=check.method,
            status=check.status,
            error=check.error,
            message=check.message,
            last_modified=times.iso_or_none(check.last_modified),
            evidence=check.evidence,
            checked_at=times.iso(check.at),
            check=check,
        )

    def closed(self, reason: str) -> None:
        self.outcome.done.append(f"Checked {counted(self.checked, 'page')}.")
