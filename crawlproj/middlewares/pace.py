import asyncio
import logging
from collections import deque
from dataclasses import dataclass, field
from time import monotonic
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached

from crawlproj.downloader.pace import Pace
from crawlproj.downloader.results import RequestRefusedError, document_of, fault_of
from crawlproj.extensions.outcome import outcome_of
from crawlproj.middlewares.crowding import CrowdedOutError
from crawlproj.web.fault import STOPPED, FaultKind
from crawlproj.web.statuses import is_transient_status
from crawlproj.web.urls import origin

logger = logging.getLogger(__name__)

_POLL_INTERVAL = 0.25  # between two looks at whether the run is stopping
_SHORTEST_LOGGED_WAIT = 10
_GOOD_REQUESTS_KEPT = 3  # any one of them may have broken since
_PROBE_META = dict.fromkeys(
    ("dont_pace", "dont_retry", "dont_cache", "dont_redirect", "dont_obey_robotstxt"), True
)


@dataclass
class _Server:
    name: str
    places: asyncio.Semaphore
    pace: Pace = field(default_factory=Pace)
    busy: int = 0
    # The latest requests for pages that worked. The last is the next probe.
    good_requests: deque[Request] = field(default_factory=lambda: deque(maxlen=_GOOD_REQUESTS_KEPT))
    # Probes and new pages take turns: one probe after a page has failed.
    may_probe: bool = False
    is_probing: bool = False


class PaceMiddleware:
    """Holds requests back for Crawl-delay and Retry-After, and while a server fails.

    It admits no more requests than the downloader can send at once, because those that queue
    in the downloader are beyond its reach.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.outcome = outcome_of(crawler)
        self._servers: dict[str, _Server] = {}
        self._admitted: dict[Request, tuple[_Server, float]] = {}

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
            await self._wait_for(server, request)
        except BaseException:
            server.places.release()
            raise
        server.busy += 1
        self._admitted[request] = server, monotonic()

    def process_response(self, request: Request, response: Response) -> Response:
        if admitted := self._leave(request):
            server, sent = admitted
            if is_transient_status(response.status):
                # With no page to ask again, a server that keeps saying 429 is taken at its word.
                is_final = response.status == 429 and not server.good_requests
                reply = document_of(response)
                server.pace.failed(monotonic(), reply, sent=sent, may_give_up=is_final)
                self._back_off(server, request)
            else:
                server.pace.succeeded(monotonic())
                is_page = request.method in ("GET", "HEAD") and not _is_for_robots(request)
                if is_page and response.status in (200, 304):
                    server.good_requests.append(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        admitted = self._leave(request)
        if admitted is None or isinstance(exception, CrowdedOutError):
            return
        server, sent = admitted
        if (fault := fault_of(exception)).kind is FaultKind.TOO_LARGE:
            server.pace.succeeded(monotonic())
        elif fault.kind is not FaultKind.DROPPED:
            server.pace.failed(monotonic(), fault=fault, sent=sent, may_give_up=False)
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
            if delay >= _SHORTEST_LOGGED_WAIT and not server.pace.given_up:
                logger.warning(
                    "%s asks for %g s between requests (Crawl-delay)", server.name, delay
                )

    async def _wait_for(self, server: _Server, request: Request) -> None:
        pace = server.pace
        while True:
            if pace.given_up:
                raise RequestRefusedError(pace.given_up)
            if self.outcome.aborted or not self.crawler.engine.running:
                raise RequestRefusedError(STOPPED)
            wait = pace.next_request_at - monotonic()
            if wait <= 0 and not server.is_probing:
                is_held = bool(server.busy) and pace.one_at_a_time
                in_doubt = pace.may_probe_early(monotonic()) if is_held else pace.in_doubt
                if in_doubt and server.may_probe and not _is_for_robots(request):
                    await self._probe(server, request)
                    continue
                if not is_held:
                    return
            await asyncio.sleep(min(max(wait, 0.01), _POLL_INTERVAL))

    async def _probe(self, server: _Server, waiting: Request) -> None:
        """Asks again for a page that worked or, if none has yet, for robots.txt."""
        if server.good_requests:
            request = server.good_requests[-1]
        else:
            request = Request(f"{origin(waiting.url)}/robots.txt", NO_CALLBACK)
        # Hanging requests can tie up all of a server's workers, so only a lone probe decides.
        is_alone = not server.busy
        reply = fault = None
        server.is_probing = True
        try:
            probe = request.replace(meta=request.meta | _PROBE_META)
            reply = document_of(await self.crawler.engine.download_async(probe))
        except Exception as error:
            fault = fault_of(error)
        finally:
            server.is_probing = server.may_probe = False
        if reply and not is_transient_status(reply.status):
            server.pace.excuse(monotonic())
        else:
            server.good_requests.rotate()
            server.pace.failed(monotonic(), reply, fault, may_give_up=is_alone)

    def _leave(self, request: Request) -> tuple[_Server, float] | None:
        if admitted := self._admitted.pop(request, None):
            server = admitted[0]
            server.busy -= 1
            server.places.release()
        return admitted

    def _back_off(self, server: _Server, request: Request) -> None:
        pace = server.pace
        server.may_probe = True
        if pace.given_up or not pace.worth_retrying:
            request.meta["dont_retry"] = True
        if (pause := pace.paused_until - monotonic()) >= _SHORTEST_LOGGED_WAIT:
            logger.warning("%s asks for a pause of %.0f s (Retry-After)", server.name, pause)
        # An admitted request may still be waiting out DOWNLOAD_DELAY, which counts from here.
        slot = self.crawler.engine.downloader.slots.get(request.meta.get("download_slot", ""))
        if slot and slot.queue:
            slot.lastseen = max(slot.lastseen, pace.paused_until)


def _is_for_robots(request: Request) -> bool:
    return request.url.endswith("/robots.txt")
