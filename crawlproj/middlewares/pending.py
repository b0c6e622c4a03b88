import logging
from collections.abc import AsyncIterator, Callable
from itertools import count
from traceback import walk_tb
from typing import Any, NamedTuple, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlproj.downloader import patches
from crawlproj.downloader.results import RequestRefusedError, request_of
from crawlproj.extensions.outcome import abort
from crawlproj.middlewares.offline import call_soon
from crawlproj.web.fault import DROPPED

logger = logging.getLogger(__name__)

_BUGS = (LookupError, TypeError, AttributeError, NameError, ArithmeticError, AssertionError)
_HOOKS = ("process_request", "process_response", "process_exception", "process_spider_input")


class _Pending(NamedTuple):
    request: Request
    errback: Callable[[Failure], Any]


class PendingRequestsMiddleware:
    """Sees to it that every request ends once, in its callback or its errback.

    Our spiders wait for each answer before they go deeper, and Scrapy tells nobody when a spider
    middleware, a signal handler or the scheduler drops a request.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        # Callbacks whose output a middleware began to read, and has not read to its end.
        self.open_outputs = 0
        self._numbers = count(1)
        self._pending: dict[int, _Pending] = {}
        self._by_arguments: dict[tuple[int, ...], int] = {}
        self._dropped: set[int] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        patches.before_closing_when_idle(crawler, middleware.drop_pending)
        return middleware

    def process_spider_input(self, response: Response) -> None:
        if response.request:
            if response.request.meta.get("pending") in self._dropped:
                raise RequestRefusedError(DROPPED)  # too late: its errback has been called
            self._settle(response.request)

    def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        return self.process_spider_output(None, start)

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        self.open_outputs += 1
        async for each in result:
            if isinstance(each, Request) and each.errback and each.cb_kwargs:
                number = each.meta["pending"] = next(self._numbers)
                self._pending[number] = _Pending(each, each.errback)
                self._by_arguments[_arguments(each)] = number
                # A method of the spider, so that a scheduler can serialise the request.
                each.errback = getattr(self.crawler.spider, "request_failed")  # noqa: B009
            yield each
        self.open_outputs -= 1

    def drop_pending(self) -> None:
        """Nothing is under way or held back, so whatever is pending was dropped."""
        for number, (request, _) in list(self._pending.items()):
            self._dropped.add(number)
            failure = Failure(RequestRefusedError(DROPPED))  # type: ignore[no-untyped-call]
            vars(failure)["request"] = request
            self.failed(failure)

    def failed(self, failure: Failure) -> None:
        pending, error = self._settle(request_of(failure)), failure.value
        if isinstance(error, _BUGS) and _is_from_a_middleware(error):
            logger.error("A middleware failed on %s", request_of(failure), exc_info=error)
            abort(self.crawler, f"unexpected {error!r} in a middleware (the log has the traceback)")
        elif pending:
            # Scrapy would take an errback's requests past the spider middlewares.
            call_soon(self.crawler, lambda response: pending.errback(failure))

    def _settle(self, request: Request) -> _Pending | None:
        # A middleware may rebuild a request without its meta, but not without its arguments.
        number = request.meta.get("pending") or self._by_arguments.get(_arguments(request), 0)
        if pending := self._pending.pop(number, None):
            self._by_arguments.pop(_arguments(pending.request), None)
        return pending


def _arguments(request: Request) -> tuple[int, ...]:
    return tuple(map(id, request.cb_kwargs.values()))


def _is_from_a_middleware(error: BaseException) -> bool:
    """The same exception from inside Scrapy or Twisted is most likely due to an odd answer."""
    return any(
        frame.f_code.co_name in _HOOKS and not frame.f_globals["__name__"].startswith("scrapy.")
        for frame, _ in walk_tb(error.__traceback__)
    )


def pending_of(crawler: Crawler) -> PendingRequestsMiddleware:
    middleware = crawler.get_spider_middleware(PendingRequestsMiddleware)
    assert middleware is not None
    return middleware
