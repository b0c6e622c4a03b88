import asyncio
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Response

LARGE_BODY = 1024 * 1024
_ROOM = 128 * LARGE_BODY
_LARGE_AT_ONCE = 4


class CrowdedOutError(StopDownload):
    """No fault of the server's."""


class CrowdingMiddleware:
    """Bounds the memory of downloads: 400 hosts could each be sending 32 MiB.

    When the room is used up, large bodies are dropped and asked for again, a few at a time.
    """

    def __init__(self) -> None:
        self._received: dict[Request, int] = {}
        self._total = 0
        self._places = asyncio.Semaphore(_LARGE_AT_ONCE)
        self._placed: set[Request] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls()
        crawler.signals.connect(middleware.bytes_received, signals.bytes_received)
        return middleware

    async def process_request(self, request: Request) -> None:
        # An unpaced request is made on behalf of one that may hold the last place.
        if request.meta.get("crowded_out") and not request.meta.get("dont_pace"):
            await self._places.acquire()
            self._placed.add(request)

    def bytes_received(self, data: bytes, request: Request) -> None:
        if request in self._placed:
            return
        size = self._received[request] = self._received.get(request, 0) + len(data)
        self._total += len(data)
        # One body alone is DOWNLOAD_MAXSIZE's business.
        if size > LARGE_BODY and self._total - size > _ROOM:
            raise CrowdedOutError

    def process_response(self, request: Request, response: Response) -> Response:
        self._leave(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        self._leave(request)
        if isinstance(exception, CrowdedOutError):
            return request.replace(meta=request.meta | {"crowded_out": True}, dont_filter=True)
        return None

    def _leave(self, request: Request) -> None:
        self._total -= self._received.pop(request, 0)
        if request in self._placed:
            self._placed.remove(request)
            self._places.release()
