from functools import partial
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider

from crawlproj.downloader import patches
from crawlproj.extensions.outcome import OUT_OF_MEMORY, abort
from crawlproj.utils.errors import RunError


class ConnectionsExtension:
    """Checks and applies the patches to Scrapy, most of which concern its default connections."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls(crawler)
        crawler.signals.connect(extension.spider_opened, signals.spider_opened)
        return extension

    def spider_opened(self) -> None:
        try:
            patches.check(self.crawler.engine)
        except RunError as error:
            abort(self.crawler, str(error))
            raise CloseSpider("failed") from error
        patches.guard_connections(self.crawler.engine, partial(abort, self.crawler, OUT_OF_MEMORY))
        patches.drop_idle_work(self.crawler)
