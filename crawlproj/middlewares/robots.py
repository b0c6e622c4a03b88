import asyncio
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from crawlproj.downloader.results import RequestRefusedError, fault_of
from crawlproj.web.fault import DISALLOWED, Fault, FaultKind
from crawlproj.web.robots import PARSED_BYTES, RobotRules
from crawlproj.web.statuses import describe_status, is_transient_status
from crawlproj.web.urls import is_http, origin

_MAX_REDIRECTS = 5


class RobotsMiddleware:
    """Obeys robots.txt as RFC 9309 says: a server error or no answer means "do not crawl".

    Scrapy's own middleware crawls everything in those cases, and obeys the body of a 404.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.obey = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self.user_agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        # By origin: the files that a spider kept from an earlier run, and those fetched now.
        self.remembered: dict[str, bytes] = {}
        self.fetched: dict[str, bytes] = {}
        self._fetches: dict[str, asyncio.Future[RobotRules | Fault]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if not self.obey or request.meta.get("dont_obey_robotstxt") or not is_http(request.url):
            return
        rules = await self.rules_for(request)
        if isinstance(rules, Fault):
            raise RequestRefusedError(rules)
        if not rules.allows(request.url):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise RequestRefusedError(DISALLOWED)
        request.meta["crawl_delay"] = rules.crawl_delay

    async def rules_for(self, request: Request) -> RobotRules | Fault:
        """The rules of the request's origin, fetched once, or why they cannot be had."""
        site = origin(request.url)
        if site not in self._fetches:
            self._fetches[site] = asyncio.ensure_future(self._rules(site, request))
        return await self._fetches[site]

    async def _rules(self, site: str, cause: Request) -> RobotRules | Fault:
        if (body := self.remembered.get(site)) is None:
            fetched = await self._fetch(site, cause)
            if isinstance(fetched, Fault):
                return _on_robots(fetched)
            body = self.fetched[site] = fetched[:PARSED_BYTES]
        return RobotRules(body, self.user_agent)

    async def _fetch(self, site: str, cause: Request) -> bytes | Fault:
        meta: dict[str, object] = {"dont_obey_robotstxt": True, "max_redirects": _MAX_REDIRECTS}
        meta["credentials"] = cause.meta.get("credentials")
        try:
            response = await self.crawler.engine.download_async(
                Request(f"{site}/robots.txt", NO_CALLBACK, meta=meta)
            )
        except Exception as error:
            # RFC 9309 lets endless redirects count as no robots.txt.
            return b"" if (fault := fault_of(error)).kind is FaultKind.REDIRECTS else fault
        if is_transient_status(response.status):
            return Fault(FaultKind.OTHER, describe_status(response.status))
        return response.body if response.status < 300 else b""


def _on_robots(fault: Fault) -> Fault:
    """A host that is down is reported as down, not as forbidding."""
    if fault.kind in (FaultKind.CONNECT, FaultKind.TIMEOUT, FaultKind.STOPPED):
        return fault
    return Fault(FaultKind.OTHER, f"robots.txt cannot be read ({fault.message})")


def robots_of(crawler: Crawler) -> RobotsMiddleware:
    """The crawl's middleware, so that a spider that reads robots.txt does not fetch it again."""
    return crawler.get_downloader_middleware(RobotsMiddleware) or RobotsMiddleware(crawler)
