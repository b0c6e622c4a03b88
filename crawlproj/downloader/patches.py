"""Every use of a private name of Scrapy or Twisted. `check()` fails a run if one has gone."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any

import scrapy
import twisted
from scrapy import Request, signals
from scrapy.core.downloader import contextfactory
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.core.engine import ExecutionEngine
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.exceptions import DontCloseSpider
from scrapy.http import Response
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import aiter_errback
from twisted.internet import endpoints
from twisted.internet.error import ConnectionLost
from twisted.internet.interfaces import ISSLTransport
from twisted.python.failure import Failure

from crawlproj.downloader.results import HeadersTooLargeError
from crawlproj.utils.errors import RunError

_LARGEST_HEADERS = 256 * 1024  # as in Chrome
_SCHEME_PROXY, _AUTH_PROXY = "_scheme_proxy", "_auth_proxy"


def check(engine: ExecutionEngine) -> None:
    """For an engine whose spider is open. A guard that went missing would fail in silence."""
    try:
        from twisted.internet._sslverify import ClientTLSOptions
        from twisted.web._newclient import HTTP11ClientProtocol, HTTPClientParser
        from twisted.web.http import _IdentityTransferDecoder

        _expect(engine, "_slot")
        _expect(engine._slot, "closing", "nextcall")
        _expect(engine.scraper, "_process_spidermw_output_async")
        _expect(engine.downloader.handlers, "_handlers")
        for handler in _twisted_handlers(engine):
            _expect(handler, "_pool", "_contextFactory")
            _expect(handler._pool, "_factory")
        _expect(HTTP11ClientProtocol, "_parser", "_giveUp", "_disconnectParser")
        _expect(ClientTLSOptions(print, "localhost"), "_createConnection")  # type: ignore[arg-type]
        _expect(endpoints, "_idnaBytes")
        _expect(HTTPClientParser, "bodyDecoder", "MAX_LENGTH")
        _expect(_IdentityTransferDecoder(None, print, print), "contentLength")  # type: ignore[no-untyped-call]
        for key in {_SCHEME_PROXY, _AUTH_PROXY} - _texts_in(HttpProxyMiddleware):
            raise AttributeError(f"HttpProxyMiddleware has no meta key {key}")
    except (ImportError, AttributeError) as error:
        raise RunError(
            f"crawlproj cannot run on Scrapy {scrapy.__version__} with Twisted "
            f"{twisted.__version__} ({error}); install it again to get versions that it knows"
        ) from error


def is_closing(engine: ExecutionEngine) -> bool:
    """`engine.running` stays true while a CLOSESPIDER_* limit or a failure closes the spider."""
    return engine._slot is None or engine._slot.closing is not None


def wake(engine: ExecutionEngine) -> None:
    """By itself, the engine would notice only after five seconds that it has become idle."""
    if engine._slot and not is_closing(engine):
        engine._slot.nextcall.schedule()


def limit_scraper(engine: ExecutionEngine, size: int) -> None:
    """No download starts while the responses in the spider and its pipelines pass this size."""
    if slot := engine.scraper.slot:
        slot.max_active_size = size
        wake(engine)


def before_closing_when_idle(crawler: Crawler, callback: Callable[[], None]) -> None:
    """A handler of `spider_idle` cannot see whether another one has raised DontCloseSpider."""
    send = crawler.signals.send_catch_log

    def send_and_look(signal: Any, **kwargs: Any) -> list[tuple[Any, Any]]:
        results = send(signal, **kwargs)
        if signal is signals.spider_idle and crawler.engine.spider_is_idle():
            errors = (result.value for _, result in results if isinstance(result, Failure))
            if not any(isinstance(error, DontCloseSpider) for error in errors):
                callback()
        return results

    crawler.signals.send_catch_log = send_and_look  # type: ignore[method-assign]


def forget_proxy(request: Request) -> None:
    """For a redirect to another origin: drop what HttpProxyMiddleware chose for the old one."""
    if request.meta.pop(_SCHEME_PROXY, None):
        request.meta.pop("proxy", None)
    request.meta.pop(_AUTH_PROXY, None)


def guard_connections(engine: ExecutionEngine, on_memory_error: Callable[[], None]) -> None:
    """Twisted reads headers without end, takes a reset for a body's end, and hangs on no memory."""
    for handler in _twisted_handlers(engine):
        handler._pool._factory = _guarding(handler._pool._factory, on_memory_error)


def drop_idle_work(crawler: Crawler) -> None:
    """Spares each request what Scrapy and Twisted would work out again, or do for nothing."""
    _share_tls_context(crawler.engine)
    _remember_host_names()
    _handle_output_in_turn(crawler.engine)
    if proxying := crawler.get_downloader_middleware(HttpProxyMiddleware):
        # It takes `no_proxy` for a proxy, and then reads the environment for every request.
        proxying.proxies.pop("no", None)


def _handle_output_in_turn(engine: ExecutionEngine) -> None:
    """Even for CONCURRENT_ITEMS = 1, Scrapy makes a queue and two tasks for every response."""
    scraper = engine.scraper

    async def handle(result: Any, request: Request, response: Response | Failure) -> None:
        output = as_async_generator(result)
        async for each in aiter_errback(output, scraper.handle_spider_error, request, response):
            await scraper._process_spidermw_output_async(each, response)

    if scraper.concurrent_items == 1:
        scraper.handle_spider_output_async = handle  # type: ignore[method-assign]


def _share_tls_context(engine: ExecutionEngine) -> None:
    """Scrapy works out its TLS options for each request, and loads the trusted certificates for
    each connection, which costs more than the handshake. Host names are checked by connection.
    """
    for handler in _twisted_handlers(engine):
        policy: Any = handler._contextFactory
        if type(policy).__module__ == contextfactory.__name__:  # a user's may go by the host
            policy.creatorForNetloc = _sharing(policy.creatorForNetloc)


def _remember_host_names() -> None:
    """Twisted checks the host's name against IDNA for each request, also on an open connection."""
    names: Any = endpoints
    if not hasattr(names._idnaBytes, "cache_info"):
        names._idnaBytes = lru_cache(maxsize=1024)(names._idnaBytes)


def _sharing(creator_for: Callable[[bytes, int], Any]) -> Callable[[bytes, int], Any]:
    first = cache(partial(creator_for, b"localhost", 443))

    def shared(hostname: bytes, port: int) -> Any:
        return type(first())(first()._createConnection, hostname.decode("ascii"))

    return shared


def _expect(owner: object, *names: str) -> None:
    for name in names:
        getattr(owner, name)


def _texts_in(cls: type) -> set[Any]:
    functions = (each for each in vars(cls).values() if hasattr(each, "__code__"))
    return {constant for each in functions for constant in each.__code__.co_consts}


def _twisted_handlers(engine: ExecutionEngine) -> list[HTTP11DownloadHandler]:
    handlers = engine.downloader.handlers._handlers.values()
    return [each for each in handlers if isinstance(each, HTTP11DownloadHandler)]


def _guarding(factory: Any, on_memory_error: Callable[[], None]) -> Any:
    class Factory(factory):  # type: ignore[misc]
        def buildProtocol(self, addr: Any) -> Any:  # noqa: N802
            protocol = super().buildProtocol(addr)
            protocol.__class__ = _guarded(protocol.__class__)
            protocol.on_memory_error = on_memory_error
            return protocol

    return Factory


@cache
def _guarded(protocol: Any) -> Any:
    class Guarded(protocol):  # type: ignore[misc]
        def dataReceived(self, data: bytes) -> None:  # noqa: N802
            if (parser := self._parser) and parser.state in ("STATUS", "HEADER"):
                # Twisted allows a line 16 KiB, which real security policies exceed.
                parser.MAX_LENGTH = 2 * _LARGEST_HEADERS
                received = getattr(parser, "header_bytes", 0)
                if received > _LARGEST_HEADERS:
                    self._giveUp(Failure(HeadersTooLargeError()))  # type: ignore[no-untyped-call]
                    return
                parser.header_bytes = received + len(data)
            super().dataReceived(data)

        def connectionLost(self, reason: Failure) -> None:  # noqa: N802
            decoder = self._parser and self._parser.bodyDecoder
            # Over TLS a reset looks like a close without notice, which many sound servers do.
            is_plain = not ISSLTransport.providedBy(self.transport)
            ends_by_closing = getattr(decoder, "contentLength", 0) is None
            if reason.type is ConnectionLost and is_plain and ends_by_closing:
                decoder.contentLength = 1  # Twisted then reports the body as cut short
            super().connectionLost(reason)

        def _disconnectParser(self, reason: Failure | Exception) -> None:  # noqa: N802
            if isinstance(reason, Failure) and reason.type is MemoryError:
                self.on_memory_error()
                # Taken for whole, the lost body would keep its request waiting for ever.
                if decoder := self._parser and self._parser.bodyDecoder:
                    decoder.contentLength = 1
            super()._disconnectParser(reason)

    return Guarded
