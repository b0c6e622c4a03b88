import asyncio
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.responsetypes import responsetypes

from crawlproj.downloader.results import RequestRefusedError
from crawlproj.extensions.outcome import OUT_OF_MEMORY, abort
from crawlproj.middlewares.crowding import LARGE_BODY
from crawlproj.web.compression import DamagedDataError, content_codings, unpack_body
from crawlproj.web.fault import Fault, FaultKind

_TOO_LARGE = Fault(FaultKind.TOO_LARGE, "larger than DOWNLOAD_MAXSIZE when unpacked")
_DAMAGED = Fault(FaultKind.OTHER, "the compressed body is damaged or cut short")
_NO_LIMIT = 2**40


class UnpackingMiddleware:
    """Undoes Content-Encoding. Scrapy's own takes half a body for a whole one.

    That would report a change that never was, or drop half of a site from its sitemap.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._large_body_lock = asyncio.Lock()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COMPRESSION_ENABLED"):
            raise NotConfigured
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        request.headers.setdefault("Accept-Encoding", "gzip, deflate, br, zstd")

    async def process_response(self, request: Request, response: Response) -> Response:
        layers = content_codings(b",".join(response.headers.getlist("Content-Encoding")))
        if not layers or not response.body:
            return response
        limit = request.meta.get("download_maxsize", self.max_size) or _NO_LIMIT
        fault = _TOO_LARGE
        try:
            body = await self._unpacked(response.body, layers, limit)
        except MemoryError:
            abort(self.crawler, OUT_OF_MEMORY)  # the run has failed, and not just this page
            raise RequestRefusedError(Fault(FaultKind.STOPPED, OUT_OF_MEMORY)) from None
        except DamagedDataError:
            body, fault = None, _DAMAGED
        if body is None:
            if response.status < 300:
                raise RequestRefusedError(fault)
            body = b""  # the status says enough
        del response.headers["Content-Encoding"]
        kind = responsetypes.from_args(headers=response.headers, url=response.url, body=body)
        return response.replace(cls=kind, body=body)

    async def _unpacked(self, packed: bytes, layers: list[bytes], limit: int) -> bytes | None:
        body = unpack_body(packed, layers, min(limit, LARGE_BODY))
        if body is None and limit > LARGE_BODY:
            # Hundreds of small answers can arrive together, and each unpack to the limit.
            async with self._large_body_lock:
                await self._until_the_spider_catches_up()
                body = unpack_body(packed, layers, limit)
        return body

    async def _until_the_spider_catches_up(self) -> None:
        slot = self.crawler.engine.scraper.slot
        await asyncio.sleep(0.01)
        while slot and slot.needs_backout():
            await asyncio.sleep(0.01)
