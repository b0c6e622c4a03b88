from functools import partial
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.exceptions import CloseSpider

from crawlproj.downloader import patches
from crawlproj.extensions.outcome import OUT_OF_MEMORY, abort
from crawlproj.utils.errors import RunError


class ConnectionsExtension:
    """Guards and tunes the connections of Scrapy's default download handler, and of no other."""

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
        patches.share_tls_context(self.crawler.engine)
        if proxying := self.crawler.get_downloader_middleware(HttpProxyMiddleware):
            # It takes `no_proxy` for a proxy, and then reads the environment for every request.
            proxying.proxies.pop("no", None)
