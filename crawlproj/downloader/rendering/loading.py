"""Downloads what pages load through Scrapy, so that every rule of the crawl holds for it."""

import asyncio
from collections import OrderedDict
from collections.abc import Mapping
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from crawlproj.documents.document import Document
from crawlproj.downloader import patches
from crawlproj.downloader.results import document_of, fault_of
from crawlproj.web.addresses import is_private_page, is_public, may_load
from crawlproj.web.fault import STOPPED, TOO_MANY_REDIRECTS, Fault, FaultKind
from crawlproj.web.statuses import is_transient_status
from crawlproj.web.urls import origin, split_fragment, without_credentials

PRIVATE = Fault(FaultKind.DISALLOWED, "a private address, which this page may not reach")
_UNSAFE_METHOD = Fault(FaultKind.DISALLOWED, "a request that would change the site")
_TOO_MANY = Fault(FaultKind.OTHER, "one of too many requests")
_METHODS = ("GET", "HEAD", "OPTIONS", "POST")  # GraphQL and searches read by POST
# Scrapy's middlewares set these.
_SCRAPYS_HEADERS = tuple(
    "accept-encoding accept-language connection content-length host if- proxy- "
    "sec-ch- user-agent".split()
)
_CACHE_BYTES, _CACHE_ENTRIES = 64 * 1024 * 1024, 2000
_AT_ONCE, _MOST_REQUESTS, _MOST_REDIRECTS = 6, 1000, 5

Result = Document | Fault


class ResourceRequest(NamedTuple):
    url: str
    method: str = "GET"
    headers: Mapping[str, str] = {}
    body: bytes = b""
    # A script or a style sheet, which is the same for every page.
    is_static: bool = False


class StaticCache:
    """The scripts and styles of this run. Those unused for longest make room."""

    def __init__(self) -> None:
        self.downloads: dict[str, tuple[asyncio.Future[Result], Loader]] = {}
        self._kept: OrderedDict[str, Document] = OrderedDict()
        self._size = 0

    def get(self, key: str) -> Document | None:
        if key in self._kept:
            self._kept.move_to_end(key)
        return self._kept.get(key)

    def finish(self, key: str, download: asyncio.Future[Result]) -> None:
        del self.downloads[key]
        if download.cancelled() or isinstance(reply := download.result(), Fault):
            return
        # A redirect or a refusal may be that of a login which is about to be renewed.
        if reply.succeeded or reply.status in (301, 308, 404, 410):
            reply.headers.pop("set-cookie", None)
            self._kept[key] = reply
            self._size += len(reply.body)
        while self._size > _CACHE_BYTES or len(self._kept) > _CACHE_ENTRIES:
            self._size -= len(self._kept.popitem(last=False)[1].body)


class RedirectGuard:
    """Keeps the robots.txt of a site that a page loads from redirecting to a private address."""

    def __init__(self) -> None:
        self._watched: set[str] = set()

    def watch(self, url: str) -> None:
        self._watched.add(f"{origin(url)}/robots.txt")

    async def allows(self, request: Request) -> bool:
        passed = request.meta.get("redirect_urls")
        is_watched = passed and passed[0] in self._watched
        return not is_watched or await may_load(request.url, from_private=False)


class Loader:
    """Makes one page's requests. They bypass the scheduler, so they never wait for its limits."""

    def __init__(
        self,
        crawler: Crawler,
        cache: StaticCache,
        guard: RedirectGuard,
        request: Request,
        response: Response,
    ) -> None:
        self._crawler, self._cache, self._page = crawler, cache, request
        self._guard = guard
        self._address = None if request.meta.get("proxy") else response.ip_address
        self._is_private: bool | None = None
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._requests = 0
        # For each download under way, the loader that makes it: pages share those of scripts.
        self._downloading: list[Loader] = []
        self.is_closed = False

    @property
    def is_stopped(self) -> bool:
        engine = self._crawler.engine
        return not engine.running or patches.is_closing(engine)

    @property
    def is_loading(self) -> bool:
        return bool(self._downloading)

    @property
    def is_held_back(self) -> bool:
        """Whether the page waits for the crawl's pacing, and not for a server."""
        return self.is_loading and not any(
            request.meta.get("loader") in self._downloading
            for slot in self._crawler.engine.downloader.slots.values()
            for request in slot.transferring
        )

    async def load(self, resource: ResourceRequest) -> Result:
        """One answer. A redirect is given as it is, so that its target is judged afresh."""
        self._requests += 1
        if self._requests > _MOST_REQUESTS:
            return _TOO_MANY
        if resource.method not in _METHODS:
            return _UNSAFE_METHOD
        if self._is_private is None:
            self._is_private = await is_private_page(self._page.url, self._address)
        if not resource.is_static:
            return await self._wait_for(asyncio.ensure_future(self._download(resource)), self)
        login = self._page.meta.get("credentials")
        sender = origin(self._page.url), "Origin" in resource.headers, login and login.headers
        key = repr((resource.url, self._is_private, sender))
        if cached := self._cache.get(key):
            return cached
        if key not in self._cache.downloads:
            download = asyncio.ensure_future(self._download(resource))
            download.add_done_callback(lambda done: self._cache.finish(key, done))
            self._cache.downloads[key] = download, self
        return await self._wait_for(*self._cache.downloads[key])

    async def load_script(self, url: str) -> Result:
        for _ in range(_MOST_REDIRECTS):
            headers = {"Accept": "*/*", "Referer": split_fragment(self._page.url)[0]}
            result = await self.load(ResourceRequest(url, headers=headers, is_static=True))
            target = (
                isinstance(result, Document) and result.is_redirect and result.redirect_target()
            )
            if not target:
                return result
            url = target
        return TOO_MANY_REDIRECTS

    async def _wait_for(self, download: asyncio.Future[Result], loader: "Loader") -> Result:
        self._downloading.append(loader)
        try:
            # Scrapy's bookkeeping does not survive a cancelled download.
            return await asyncio.shield(download)
        finally:
            self._downloading.remove(loader)

    async def _download(self, resource: ResourceRequest) -> Result:
        is_own = origin(resource.url) == origin(self._page.url) if "//" in resource.url else False
        if not is_own and not await may_load(resource.url, from_private=bool(self._is_private)):
            return PRIVATE
        if not (is_own or self._is_private):
            self._guard.watch(resource.url)
        async with self._slots:
            if self.is_stopped or (self.is_closed and not resource.is_static):
                return STOPPED
            try:
                response = await self._crawler.engine.download_async(self._request(resource))
            except Exception as error:
                return fault_of(error)
        # The name may have been pointed elsewhere since it was checked.
        address = None if response.meta.get("proxy") else response.ip_address
        if address and not self._is_private and not is_public(address):
            return PRIVATE
        return document_of(response)

    def _request(self, resource: ResourceRequest) -> Request:
        meta = {
            "verbatim_url": True,
            "dont_redirect": True,
            "dont_retry": resource.method == "POST",
            "credentials": self._page.meta.get("credentials"),
            "loader": self,
            "is_shared": resource.is_static,
        }
        headers = {
            name: value
            for name, value in resource.headers.items()
            if not name.lower().startswith(_SCRAPYS_HEADERS)
        }
        url = without_credentials(split_fragment(resource.url)[0])
        return Request(url, NO_CALLBACK, resource.method, headers, resource.body, meta=meta)


def is_abandoned(request: Request) -> bool:
    """Whether the page that asked for this has been finished without it."""
    loader, meta = request.meta.get("loader"), request.meta
    return bool(loader and loader.is_closed and not (meta["is_shared"] or meta.get("dont_pace")))


def is_outage(result: Result) -> bool:
    """Whether the answer says nothing about what the site holds."""
    if isinstance(result, Fault):
        return True
    return is_transient_status(result.status) or result.status in (401, 403)
