import asyncio
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlproj.distributed.store import RedisCrawlStore
from crawlproj.downloader.pace import LONGEST_WAIT, retry_after
from crawlproj.downloader.results import RequestRefusedError, document_of
from crawlproj.extensions.outcome import abort, outcome_of
from crawlproj.utils.errors import RunError
from crawlproj.web.fault import STOPPED
from crawlproj.web.statuses import is_transient_status

_POLL_INTERVAL = 0.25  # between two looks at whether the run is stopping


class SharedDelayMiddleware:
    """Makes a host's delay, Crawl-delay and Retry-After hold for all workers together."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.outcome = outcome_of(crawler)
        self.store: RedisCrawlStore = vars(crawler.spider)["store"]
        self.least_delay = crawler.settings.getfloat("DOWNLOAD_DELAY")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        downloader = self.crawler.engine.downloader
        host = downloader.get_slot_key(request)
        # No less than the slot's own, which could otherwise hold the request back once more.
        slot = downloader.slots.get(host)
        delay = slot.delay if slot else self.least_delay
        try:
            # The request for robots.txt itself has none.
            if (crawl_delay := request.meta.get("crawl_delay")) != 0:
                delay = max(delay, self.store.share_crawl_delay(host, crawl_delay or 0))
            while self.crawler.engine.running and not self.outcome.aborted:
                if not (wait := self.store.wait_for_host(host, delay)):
                    return
                await asyncio.sleep(min(wait, _POLL_INTERVAL))
        except RunError as error:
            abort(self.crawler, str(error))
        raise RequestRefusedError(STOPPED)

    def process_response(self, request: Request, response: Response) -> Response:
        pause = retry_after(document_of(response)) if is_transient_status(response.status) else 0
        if 0 < pause <= LONGEST_WAIT:
            self.store.pause_host(self.crawler.engine.downloader.get_slot_key(request), pause)
        return response
