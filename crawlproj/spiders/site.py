from collections.abc import AsyncIterator
from typing import Any, ClassVar

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlproj import times
from crawlproj.downloads import fault_of, reply_of, request_of
from crawlproj.items import PageItem
from crawlproj.options.maintext import MaintextOptions
from crawlproj.options.site import SiteOptions
from crawlproj.site.crawl import Crawl
from crawlproj.site.duplicates import Found
from crawlproj.site.identity import clean
from crawlproj.site.page import read_page
from crawlproj.spiders.base import ProjectSpider, exact_request
from crawlproj.text import counted
from crawlproj.web.credentials import Credentials
from crawlproj.web.frontier import Visit
from crawlproj.web.reply import HTML_TYPES
from crawlproj.web.url_list import read_url_list
from crawlproj.web.urls import origin


class SiteSpider(ProjectSpider):
    """Crawls a site and yields each page once, with its main text."""

    name = "site"
    option_groups = (SiteOptions, MaintextOptions)
    item_class = PageItem
    pipelines: ClassVar = {"crawlproj.pipelines.maintext.MaintextPipeline": 100}

    def prepare(self) -> None:
        self.options = SiteOptions.read(self.settings)
        self.crawl = Crawl(self.options, self.limits(self.options.depth), self.outcome)
        listed = read_url_list(self.options.url_file) if self.options.url_file else []
        self.credentials: dict[str, Credentials] = {}
        for url in (*self.options.url, *(each.url for each in listed)):
            self.crawl.start_at(url)
            if credentials := Credentials.of(url):
                self.credentials[credentials.origin] = credentials
        self.outcome.progress = self.progress

    async def start(self) -> AsyncIterator[Any]:
        for output in self.advance():
            yield output

    def parse(self, response: Response, visit: Visit) -> list[Request | PageItem]:
        self.crawl.answered(visit, read_page(reply_of(response)))
        return self.advance()

    def failed(self, failure: Failure) -> list[Request | PageItem]:
        self.crawl.failed(request_of(failure).cb_kwargs["visit"], fault_of(failure.value))
        return self.advance()

    def advance(self) -> list[Request | PageItem]:
        requests = [self.request_for(visit) for visit in self.crawl.next_visits()]
        return [*requests, *(_item(found) for found in self.crawl.take_found())]

    def request_for(self, visit: Visit) -> Request:
        meta = {
            "dont_redirect": True,
            "wanted_types": HTML_TYPES,
            "credentials": self.credentials.get(origin(visit.url)) if self.credentials else None,
        }
        return exact_request(
            visit.url,
            callback=self.parse,
            errback=self.failed,
            cb_kwargs={"visit": visit},
            meta=meta,
        )

    def progress(self) -> str:
        return f"{counted(self.crawl.pages, 'page')}, {self.crawl.frontier.describe()}"

    def closed(self, reason: str) -> None:
        self.crawl.summarize()
        if (
            not self.settings.getdict("FEEDS")
            and not self.settings["ITEM_PIPELINES"]
            and self.crawl.pages
        ):
            self.outcome.advice.append(
                "Nothing was saved. Add -O pages.jsonl (or .json, .csv, .xml) to keep the pages."
            )


def _item(found: Found) -> PageItem:
    visit, page = found
    return PageItem(
        url=clean(page.url),
        status=page.status,
        depth=visit.depth,
        referrer=visit.referrer,
        encoding=page.encoding,
        last_modified=times.iso_or_none(times.parse_http_date(page.last_modified or "")),
        fetched_at=page.fetched_at,
        content_hash=page.body_hash,
        html=page.html,
    )
