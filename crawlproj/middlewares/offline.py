"""Work that needs no download, such as reading files or yielding many items, done in batches."""

from collections import deque
from collections.abc import AsyncIterator, Callable
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlproj.downloader import patches


def local_callback(callback: Callable[..., Any]) -> Request:
    """Yield this to be called back soon, for the next batch.

    Between two batches Scrapy can stop, which it cannot inside one long callback or `start()`.
    """
    return Request("data:,", callback, dont_filter=True, meta={"offline": True})


class OfflineMiddleware:
    """Answers `local_callback()` for a spider that lacks the two spider middlewares below."""

    def process_request(self, request: Request) -> Response | None:
        return Response(request.url) if request.meta.get("offline") else None


class _LocalCallError(Exception):
    """Scrapy then skips the other `process_spider_input` methods, and calls the errback."""


class LocalInputMiddleware:
    """First of the spider middlewares. It hides a local callback's response from the others."""

    def process_spider_input(self, response: Response) -> None:
        if "local" in response.flags:
            raise _LocalCallError


class LocalCallbackMiddleware:
    """Last of the spider middlewares. It runs local callbacks, one at a time.

    They pass neither the scheduler nor the downloader, so no stats or middlewares see them.
    What they yield goes through every spider middleware, like any callback's output.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._waiting: deque[Callable[..., Any]] = deque()
        self._is_busy = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        return self.process_spider_output(None, start)

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for each in result:
            if isinstance(each, Request) and each.meta.get("offline") and each.callback:
                self.call_soon(each.callback)
            else:
                yield each

    def call_soon(self, callback: Callable[..., Any]) -> None:
        self._waiting.append(callback)
        if not self._is_busy:
            self._run_next()

    def _run_next(self, result: object = None) -> None:
        engine = self.crawler.engine
        self._is_busy = bool(self._waiting) and not patches.is_closing(engine)
        if not self._is_busy:
            patches.wake(engine)
            return
        callback = self._waiting.popleft()

        def call(failure: Failure) -> Any:
            return callback(response)

        # Spider middlewares expect a response, and often read its URL.
        request = Request(getattr(self.crawler.spider, "subject_url", "about:blank"), errback=call)
        response = Response(request.url, flags=["local"], request=request)
        engine.scraper.enqueue_scrape(response, request).addBoth(self._run_next)


def call_soon(crawler: Crawler, callback: Callable[..., Any]) -> None:
    """`local_callback()` for a signal handler, which cannot yield."""
    middleware = crawler.get_spider_middleware(LocalCallbackMiddleware)
    assert middleware is not None
    middleware.call_soon(callback)
