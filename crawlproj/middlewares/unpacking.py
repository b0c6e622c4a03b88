import asyncio
import gzip
import io
import sys
import zlib
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.responsetypes import responsetypes

from crawlproj.downloader.results import RequestRefusedError
from crawlproj.extensions.outcome import OUT_OF_MEMORY, abort
from crawlproj.middlewares.crowding import LARGE_BODY
from crawlproj.web.fault import Fault, FaultKind

_TOO_LARGE = Fault(FaultKind.TOO_LARGE, "larger than DOWNLOAD_MAXSIZE when unpacked")
_DAMAGED = Fault(FaultKind.OTHER, "the compressed body is damaged or cut short")
_NO_LIMIT = 2**40
_MOST_LAYERS = 5
_GZIP_MAGIC = b"\x1f\x8b"
_FLUSH_MARK = b"\x00\x00\xff\xff"


class UnpackingMiddleware:
    """Undoes Content-Encoding. Scrapy's own takes half a body for a whole one.

    That would report a change that never was, or drop half of a site from its sitemap.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._large_turn = asyncio.Lock()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COMPRESSION_ENABLED"):
            raise NotConfigured
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        request.headers.setdefault("Accept-Encoding", "gzip, deflate, br, zstd")

    async def process_response(self, request: Request, response: Response) -> Response:
        names = b",".join(response.headers.getlist("Content-Encoding")).lower().split(b",")
        # As in browsers, "identity", "none" and a misplaced "UTF-8" mean nothing.
        layers = [name for name in map(bytes.strip, reversed(names)) if name in _UNPACKERS]
        if not layers or not response.body:
            return response
        limit = request.meta.get("download_maxsize", self.max_size) or _NO_LIMIT
        try:
            body = await self._unpacked(response.body, layers, limit)
        except MemoryError:
            abort(self.crawler, OUT_OF_MEMORY)  # the spiders would blame the page
            raise RequestRefusedError(Fault(FaultKind.STOPPED, OUT_OF_MEMORY)) from None
        except RequestRefusedError:
            if response.status < 300:
                raise
            body = b""  # the status is the answer
        del response.headers["Content-Encoding"]
        kind = responsetypes.from_args(headers=response.headers, url=response.url, body=body)
        return response.replace(cls=kind, body=body)

    async def _unpacked(self, packed: bytes, layers: list[bytes], limit: int) -> bytes:
        body = _unpack(packed, layers, min(limit, LARGE_BODY))
        if body is None and limit > LARGE_BODY:
            # Hundreds of small answers can arrive together, and each unpack to the limit.
            async with self._large_turn:
                await self._until_the_spider_catches_up()
                body = _unpack(packed, layers, limit)
        if body is None:
            raise RequestRefusedError(_TOO_LARGE)
        return body

    async def _until_the_spider_catches_up(self) -> None:
        slot = self.crawler.engine.scraper.slot
        await asyncio.sleep(0.01)
        while slot and slot.needs_backout():
            await asyncio.sleep(0.01)


def _unpack(body: bytes, layers: list[bytes], limit: int) -> bytes | None:
    """None if it is over the limit."""
    if len(layers) > _MOST_LAYERS:
        raise RequestRefusedError(_DAMAGED)
    for layer in layers:
        try:
            body, is_whole = _UNPACKERS[layer](body, limit + 1)
        except MemoryError:
            raise
        except Exception as error:  # each library has its own
            raise RequestRefusedError(_DAMAGED) from error
        if len(body) > limit:
            return None
        if not is_whole:
            raise RequestRefusedError(_DAMAGED)
    return body


def _gunzip(packed: bytes, most: int) -> tuple[bytes, bool]:
    body = io.BytesIO()
    file = gzip.GzipFile(fileobj=io.BytesIO(packed))
    try:
        while body.tell() < most and (piece := file.read1(LARGE_BODY)):
            body.write(piece)
    except (EOFError, gzip.BadGzipFile):
        # Browsers forgive a missing or wrong checksum, and text after it, so servers send them.
        return _inflate_raw(packed[_gzip_header_size(packed) :], most)
    return body.getvalue(), True


def _gzip_header_size(packed: bytes) -> int:
    if not packed.startswith(_GZIP_MAGIC):
        raise ValueError("not gzip")
    flags, size = packed[3], 10
    if flags & 4:  # extra fields
        size += 2 + int.from_bytes(packed[size : size + 2], "little")
    for text in (8, 16):  # a name, a comment
        if flags & text:
            size = packed.index(0, size) + 1
    return size + (flags & 2)  # a checksum of the header


def _inflate(packed: bytes, most: int) -> tuple[bytes, bool]:
    # Some servers leave out zlib's two-byte header.
    has_header = packed[0] & 0x0F == zlib.DEFLATED and int.from_bytes(packed[:2]) % 31 == 0
    return _inflate_raw(packed[2:] if has_header else packed, most)


def _inflate_raw(packed: bytes, most: int) -> tuple[bytes, bool]:
    unpacker = zlib.decompressobj(-zlib.MAX_WBITS)
    body = unpacker.decompress(packed, most)
    # Others flush the stream at the page's end, but never finish it.
    return body, unpacker.eof or packed.endswith(_FLUSH_MARK)


def _unbrotli(packed: bytes, most: int) -> tuple[bytes, bool]:
    import brotli

    unpacker = brotli.Decompressor()
    body = bytearray(unpacker.process(packed, output_buffer_limit=LARGE_BODY))
    while len(body) < most and not unpacker.is_finished():
        if not (piece := unpacker.process(b"", output_buffer_limit=LARGE_BODY)):
            break
        body += piece
    return bytes(body), unpacker.is_finished()


def _unzstd(packed: bytes, most: int) -> tuple[bytes, bool]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    body = io.BytesIO()
    file = zstd.ZstdFile(io.BytesIO(packed))
    while body.tell() < most and (piece := file.read1(LARGE_BODY)):
        body.write(piece)
    return body.getvalue(), True


_UNPACKERS = {
    b"gzip": _gunzip,
    b"x-gzip": _gunzip,
    b"deflate": _inflate,
    b"br": _unbrotli,
    b"zstd": _unzstd,
}
