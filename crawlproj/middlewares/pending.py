from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlproj.downloader.results import RequestRefusedError, request_of
from crawlproj.middlewares.offline import call_soon
from crawlproj.web.fault import DROPPED

_Key = tuple[int, ...]


class PendingRequestsMiddleware:
    """Sees to it that every request ends in its callback or its errback.

    Our spiders wait for each answer before they go deeper, and Scrapy tells nobody when a spider
    middleware, a signal handler or the scheduler drops a request.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._pending: dict[_Key, Request] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware.spider_idle, signals.spider_idle)
        return middleware

    def process_spider_input(self, response: Response) -> None:
        if response.request:
            self._pending.pop(_key(response.request), None)

    def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        return self.process_spider_output(None, start)

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for each in result:
            if isinstance(each, Request) and each.errback and each.cb_kwargs:
                self._pending[_key(each)] = each
                each.errback = partial(self._failed, each.errback)
            yield each

    def spider_idle(self) -> None:
        """Nothing is under way, so whatever is pending was dropped."""
        for request in list(self._pending.values()):
            failure = Failure(RequestRefusedError(DROPPED))  # type: ignore[no-untyped-call]
            vars(failure)["request"] = request
            assert request.errback is not None
            request.errback(failure)

    def _failed(self, errback: Callable[[Failure], Any], failure: Failure) -> None:
        """Scrapy would take an errback's requests past the spider middlewares."""
        self._pending.pop(_key(request_of(failure)), None)
        call_soon(self.crawler, lambda response: errback(failure))


def _key(request: Request) -> _Key:
    """A middleware may rebuild a request, but it cannot do without the callback's arguments."""
    return tuple(map(id, request.cb_kwargs.values()))
