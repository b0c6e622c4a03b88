import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawlproj.downloader.pace import Pace
from crawlproj.downloader.results import RequestRefusedError, document_of, fault_of
from crawlproj.extensions.outcome import outcome_of
from crawlproj.middlewares.crowding import CrowdedOutError
from crawlproj.web.fault import STOPPED, FaultKind
from crawlproj.web.statuses import is_transient_status

logger = logging.getLogger(__name__)

_POLL_INTERVAL = 0.25  # between two looks at whether the run is stopping
_WAIT_WORTH_TELLING = 10


@dataclass
class _Server:
    name: str
    places: asyncio.Semaphore
    pace: Pace = field(default_factory=Pace)
    busy: int = 0
    # The last request that worked, until it has been tried again and failed.
    last_good_request: Request | None = None


class PaceMiddleware:
    """Holds requests back for Crawl-delay and Retry-After, and while a server fails.

    It admits no more requests than the downloader can send at once, because those that queue
    in the downloader are beyond its reach.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.outcome = outcome_of(crawler)
        self._servers: dict[str, _Server] = {}
        self._admitted: dict[Request, _Server] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_pace"):
            return
        server = self._server_of(request)
        self._note_crawl_delay(server, request.meta.get("crawl_delay", 0))
        await server.places.acquire()
        try:
            await self._wait_for(server)
        except BaseException:
            server.places.release()
            raise
        server.busy += 1
        self._admitted[request] = server

    def process_response(self, request: Request, response: Response) -> Response:
        if server := self._leave(request):
            if is_transient_status(response.status):
                server.pace.failed(monotonic(), document_of(response))
                self._back_off(server, request)
            else:
                server.pace.succeeded(monotonic())
                if response.status in (200, 304) and not request.url.endswith("/robots.txt"):
                    server.last_good_request = request
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        server = self._leave(request)
        if server is None or isinstance(exception, CrowdedOutError):
            return
        if (fault := fault_of(exception)).kind is FaultKind.TOO_LARGE:
            server.pace.succeeded(monotonic())
        elif fault.kind is not FaultKind.DROPPED:
            server.pace.failed(monotonic(), fault=fault)
            self._back_off(server, request)

    def _server_of(self, request: Request) -> _Server:
        address = urlparse_cached(request)
        if address.netloc not in self._servers:
            downloader = self.crawler.engine.downloader
            own = downloader.per_slot_settings.get(downloader.get_slot_key(request), {})
            places = asyncio.Semaphore(own.get("concurrency", downloader.domain_concurrency))
            self._servers[address.netloc] = _Server(address.netloc, places)
        return self._servers[address.netloc]

    def _note_crawl_delay(self, server: _Server, delay: float) -> None:
        if delay > server.pace.crawl_delay:
            server.pace.set_crawl_delay(delay)
            if delay >= _WAIT_WORTH_TELLING and not server.pace.given_up:
                logger.warning(
                    "%s asks for %g s between requests (Crawl-delay)", server.name, delay
                )

    async def _wait_for(self, server: _Server) -> None:
        pace = server.pace
        while True:
            if pace.given_up:
                raise RequestRefusedError(pace.given_up)
            if self.outcome.aborted or not self.crawler.engine.running:
                raise RequestRefusedError(STOPPED)
            wait = pace.next_request_at - monotonic()
            if wait <= 0 and not (server.busy and pace.one_at_a_time):
                if not (pace.in_doubt and server.last_good_request):
                    return
                await self._probe(server, server.last_good_request)
            await asyncio.sleep(min(max(wait, 0.01), _POLL_INTERVAL))

    async def _probe(self, server: _Server, request: Request) -> None:
        meta = request.meta | {"dont_pace": True, "dont_retry": True, "dont_cache": True}
        server.last_good_request = None
        server.busy += 1
        with suppress(Exception):  # if this request fails too, the server still counts as down
            response = await self.crawler.engine.download_async(request.replace(meta=meta))
            if not is_transient_status(response.status):
                server.last_good_request = request
                server.pace.excuse()
        server.busy -= 1

    def _leave(self, request: Request) -> _Server | None:
        if server := self._admitted.pop(request, None):
            server.busy -= 1
            server.places.release()
        return server

    def _back_off(self, server: _Server, request: Request) -> None:
        pace = server.pace
        if pace.given_up or not pace.worth_retrying:
            request.meta["dont_retry"] = True
        if (pause := pace.paused_until - monotonic()) >= _WAIT_WORTH_TELLING:
            logger.warning("%s asks for a pause of %.0f s (Retry-After)", server.name, pause)
        # An admitted request may still be waiting out DOWNLOAD_DELAY, which counts from here.
        slot = self.crawler.engine.downloader.slots.get(request.meta.get("download_slot", ""))
        if slot and slot.queue:
            slot.lastseen = max(slot.lastseen, pace.paused_until)
