import os
from collections.abc import AsyncIterator, Iterator
from itertools import islice
from typing import Any, ClassVar

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlproj import times
from crawlproj.downloads import fault_of, reply_of, request_of
from crawlproj.items import ResourceItem
from crawlproj.middlewares.offline import turn
from crawlproj.middlewares.robots import robots_of
from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.address import Address
from crawlproj.sitemap.disk import DiskSite
from crawlproj.sitemap.listing import conclude
from crawlproj.sitemap.live import READ_TYPES, answer_for_fault, answer_for_reply
from crawlproj.sitemap.resource import Resource
from crawlproj.sitemap.summary import summarize
from crawlproj.sitemap.walk import Walk
from crawlproj.spiders.base import ProjectSpider, exact_request
from crawlproj.text import counted
from crawlproj.web.fault import Fault, describe_lost_start
from crawlproj.web.frontier import Visit
from crawlproj.web.robots import RobotRules

_BATCH = 100


class SitemapSpider(ProjectSpider):
    """Follows a site's links, on disk or live, to write sitemap.xml and show what is broken."""

    name = "sitemap"
    option_groups = (SitemapOptions,)
    item_class = ResourceItem
    pipelines: ClassVar = {"crawlproj.pipelines.sitemap.SitemapPipeline": 900}

    def prepare(self) -> None:
        self.options = options = SitemapOptions.read(self.settings)
        self.address = Address(options.url, options)
        self.walk = Walk(self.address, self.limits(options.depth))
        self.disk = DiskSite(options.root, self.address, options) if options.root else None
        self.outcome.progress = self.progress

    async def start(self) -> AsyncIterator[Any]:
        robots = robots_of(self.crawler)
        rules: RobotRules | Fault
        if self.disk:
            rules = RobotRules(self.disk.robots_txt(), robots.user_agent)
        else:
            rules = await robots.rules_for(Request(self.address.base))
        if isinstance(rules, Fault):
            self.outcome.fail(describe_lost_start(self.address.first_page, rules.message))
            return
        self.robots = rules
        for request in [turn(self.read_files)] if self.disk else self.next_requests():
            yield request

    def read_files(self, response: Response) -> list[Request]:
        assert self.disk is not None
        obey = self.settings.getbool("ROBOTSTXT_OBEY")
        for _ in range(_BATCH):
            if (visit := self.walk.next_visit()) is None:
                return [turn(self.conclude)]
            answer = self.disk.get(visit.url)
            if obey and not self.robots.allows(visit.url):
                answer.links = None  # as on a live walk, which may not read the page
            self.walk.record(visit, answer)
        return [turn(self.read_files)]

    def parse(self, response: Response, visit: Visit) -> list[Request]:
        self.walk.record(visit, answer_for_reply(reply_of(response)))
        return self.next_requests()

    def failed(self, failure: Failure) -> list[Request]:
        visit = request_of(failure).cb_kwargs["visit"]
        self.walk.record(visit, answer_for_fault(visit.url, fault_of(failure.value)))
        return self.next_requests()

    def next_requests(self) -> list[Request]:
        requests = [
            exact_request(
                visit.url,
                callback=self.parse,
                errback=self.failed,
                cb_kwargs={"visit": visit},
                meta={"dont_redirect": True, "wanted_types": READ_TYPES},
            )
            for visit in iter(self.walk.next_visit, None)
        ]
        return [turn(self.conclude)] if self.walk.finished else requests

    def conclude(self, response: Response) -> list[Request]:
        """Referrers, fragments and twins are known only now, so the items come last."""
        resources = conclude(self.walk, self.options, self.robots)
        if self.disk and any(resource.listed for resource in resources):
            resources += self.disk.unlinked(resources)
        summarize(self.walk, resources, self.outcome)
        self.items: Iterator[ResourceItem] = map(_item, resources)
        return [turn(self.emit)]

    def emit(self, response: Response) -> list[Request | ResourceItem]:
        batch = list(islice(self.items, _BATCH))
        return [*batch, turn(self.emit)] if batch else []

    def progress(self) -> str:
        return f"{counted(self.walk.answered, 'URL')}, {self.walk.frontier.describe()}"


def _item(resource: Resource) -> ResourceItem:
    answer = resource.answer
    assert answer is not None
    return ResourceItem(
        url=resource.url,
        # A file's name need not be UTF-8, but a feed must be.
        path=answer.path and os.fsencode(answer.path).decode(errors="backslashreplace"),
        depth=resource.depth,
        verdict=answer.verdict.value,
        listed=resource.listed,
        reason=answer.reason,
        referrers=resource.referrers,
        lastmod=times.iso_or_none(answer.lastmod),
        missing_fragments=resource.missing_fragments(),
    )
