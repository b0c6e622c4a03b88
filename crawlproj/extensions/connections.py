"""Closes gaps in Twisted's HTTP client: endless headers, a reset taken for an end, no memory."""

from functools import cache
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from twisted.internet.error import ConnectionLost
from twisted.internet.interfaces import ISSLTransport
from twisted.python.failure import Failure

from crawlproj.downloader.results import HEADERS_TOO_LARGE
from crawlproj.extensions.outcome import OUT_OF_MEMORY, abort

_LARGEST_HEADERS = 256 * 1024  # as in Chrome


class ConnectionsExtension:
    """It relies on names that are not public. Another download handler is left as it is."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls(crawler)
        crawler.signals.connect(extension.spider_opened, signals.spider_opened)
        return extension

    def spider_opened(self) -> None:
        for handler in getattr(self.crawler.engine.downloader.handlers, "_handlers", {}).values():
            pool: Any = getattr(handler, "_pool", None)
            if hasattr(pool, "_factory"):
                pool._factory = _guarding(pool._factory, self.crawler)


def _guarding(factory: Any, crawler: Crawler) -> Any:
    class Factory(factory):  # type: ignore[misc]
        def buildProtocol(self, addr: Any) -> Any:  # noqa: N802
            protocol = super().buildProtocol(addr)
            protocol.__class__ = _guarded(protocol.__class__)
            protocol.crawler = crawler
            return protocol

    return Factory


@cache
def _guarded(protocol: Any) -> Any:
    class Protocol(protocol):  # type: ignore[misc]
        def dataReceived(self, data: bytes) -> None:  # noqa: N802
            parser = getattr(self, "_parser", None)
            if parser and parser.state in ("STATUS", "HEADER"):
                # Twisted allows a line 16 KiB, which real security policies exceed.
                parser.MAX_LENGTH = 2 * _LARGEST_HEADERS
                received = getattr(parser, "header_bytes", 0)
                if received > _LARGEST_HEADERS:
                    self._giveUp(Failure(ValueError(HEADERS_TOO_LARGE.message)))  # type: ignore[no-untyped-call]
                    return
                parser.header_bytes = received + len(data)
            super().dataReceived(data)

        def connectionLost(self, reason: Failure) -> None:  # noqa: N802
            decoder: Any = getattr(getattr(self, "_parser", None), "bodyDecoder", None)
            # Over TLS a reset looks like a close without notice, which many sound servers do.
            was_reset = reason.type is ConnectionLost and not ISSLTransport.providedBy(
                self.transport
            )
            if was_reset and getattr(decoder, "contentLength", 0) is None:
                decoder.contentLength = 1  # so more was due
            super().connectionLost(reason)

        def _disconnectParser(self, reason: Failure | Exception) -> None:  # noqa: N802
            if isinstance(reason, Failure) and reason.type is MemoryError:
                abort(self.crawler, OUT_OF_MEMORY)
                # Taken for whole, the lost body would keep its request waiting for ever.
                if decoder := getattr(self._parser, "bodyDecoder", None):
                    decoder.contentLength = 1
            super()._disconnectParser(reason)

    return Protocol
