"""One page's time in a tab: its requests are answered until its content has settled."""

import asyncio
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from playwright.async_api import Error

from crawlproj.documents.document import Document
from crawlproj.downloader.rendering.loading import Loader, ResourceRequest, Result
from crawlproj.downloader.rendering.settling import PageState, Settling
from crawlproj.downloader.rendering.tab import Event, Tab, TabLostError
from crawlproj.downloader.results import RequestRefusedError
from crawlproj.web.fault import STOPPED, Fault, FaultKind
from crawlproj.web.shells import outline_of
from crawlproj.web.urls import is_http, split_fragment

_STATIC, _DATA = ("Script", "Stylesheet"), ("XHR", "Fetch")
# A worker's script is of the kind "Other", and so is an icon.
_LOADED = (*_STATIC, *_DATA, "Preflight", "Other")
_UNSENT_HEADERS = ("content-encoding", "content-length", "transfer-encoding", "link", "alt-svc")
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.03, 0.2
# After this part of its time, a page that has content is taken though it is still busy.
_USUAL_SHARE = 1 / 3
_TOO_LARGE = Fault(FaultKind.TOO_LARGE, "larger than DOWNLOAD_MAXSIZE when rendered")
_UNREADABLE = Fault(FaultKind.OTHER, "its scripts left nothing that can be read")
_ENDLESS = Fault(FaultKind.TIMEOUT, "its scripts did not finish within RENDER_TIMEOUT")


@dataclass
class Rendering:
    html: str = ""
    # Where a script wanted to go.
    moves_to: str = ""
    # The scripts and data that could not be had, by URL.
    failures: dict[str, Result] = field(default_factory=dict)
    is_settled: bool = True
    script_error: str = ""


class PageVisit:
    """Shows one page in a tab, answers its requests from the loader, and takes its HTML."""

    def __init__(self, tab: Tab, page: Document, loader: Loader, seconds: float, size: int) -> None:
        self._tab, self._page, self._loader = tab, page, loader
        self._seconds, self._largest = seconds, size
        self._spent = 0.0
        self._is_served = False
        self._settling = Settling()
        self._result = Rendering()
        self._answers: set[asyncio.Future[None]] = set()

    async def render(self) -> Rendering:
        self._tab.on_request, self._tab.script_error = self._request_paused, ""
        watching = asyncio.ensure_future(self._watch())
        try:
            await self._enforce_timeout(watching)
            return watching.result()
        finally:
            self._tab.on_request = None
            watching.cancel()
            for answer in self._answers:
                answer.cancel()

    async def _enforce_timeout(self, watching: asyncio.Future[Rendering]) -> None:
        """Kept outside the page, which answers nothing while it is in an endless loop."""
        while not watching.done():
            began = monotonic()
            await asyncio.wait([watching], timeout=_LONGEST_PAUSE)
            if self._loader.is_stopped:
                raise RequestRefusedError(STOPPED)
            if not self._loader.is_held_back:
                # While the crawler itself is busy, the page gets no answers.
                self._spent += min(monotonic() - began, 2 * _LONGEST_PAUSE)
            if self._spent > self._seconds and not watching.done():
                raise RequestRefusedError(_ENDLESS)

    async def _watch(self) -> Rendering:
        settling, result = self._settling, self._result
        if (await self._tab.send("Page.navigate", url=self._page.url)).get("errorText"):
            raise RequestRefusedError(_UNREADABLE)
        pause = _SHORTEST_PAUSE
        while True:
            await asyncio.sleep(pause)
            pause = min(pause * 1.2, _LONGEST_PAUSE)
            if result.moves_to:
                result.html = await self._html()
                return result
            if not (seen := await self._tab.evaluate("window.__crawlproj?.state()")):
                continue
            settling.note(state := PageState(**seen))
            is_late = state.is_loaded and self._spent > _USUAL_SHARE * self._seconds
            if settling.is_settled(state) or is_late:
                result.html = await self._html()
                is_unfilled = outline_of(result.html).is_unfilled
                result.is_settled = settling.is_settled(
                    state, is_unfilled=is_unfilled, is_polling=self._loader.is_loading
                )
                if result.is_settled or (is_late and not is_unfilled and self._has_content()):
                    return result

    def _has_content(self) -> bool:
        """False if scripts have added nothing yet, and an open request may still bring it."""
        if not self._settling.awaited_requests or self._spent > (1 - _USUAL_SHARE) * self._seconds:
            return True
        shell = outline_of(self._page.text)
        return not outline_of(self._result.html).adds_nothing_to(shell, but_an_error=False)

    async def _html(self) -> str:
        self._result.script_error = self._tab.script_error
        html = await self._tab.evaluate(f"window.__crawlproj.html({self._largest}) ?? false")
        if not isinstance(html, str):
            raise RequestRefusedError(_TOO_LARGE if html is False else _UNREADABLE)
        return html

    def _request_paused(self, event: Event) -> None:
        answer = asyncio.ensure_future(self._answer(event))
        self._answers.add(answer)
        answer.add_done_callback(self._answers.discard)

    async def _answer(self, event: Event) -> None:
        with suppress(Error, TabLostError):  # the page may have given the request up
            if event["resourceType"] == "Document":
                await self._navigate(event)
            elif _is_needed(event):
                await self._load(event)
            else:
                await self._refuse(event)

    async def _navigate(self, event: Event) -> None:
        request, is_main = event["request"], event["frameId"] == self._tab.frame_id
        if is_main and not self._is_served:
            self._is_served = True
            await self._serve_page(event)
            return
        # The spider reads a meta refresh itself, with its delay.
        by_script = self._tab.navigation_reason != "metaTagRefresh"
        is_other = is_http(request["url"]) and request["url"] != split_fragment(self._page.url)[0]
        if is_main and by_script and is_other and request["method"] == "GET":
            self._result.moves_to = request["url"] + request.get("urlFragment", "")
        await self._fulfil(event, 204, {}, b"")  # on this status a browser stays where it is

    async def _serve_page(self, event: Event) -> None:
        """In the encoding that we found, which the page's scripts and styles inherit."""
        page = self._page
        body, encoding = page.body, page.decoded.encoding
        if encoding.upper().startswith("UTF"):
            body, encoding = page.text.encode(errors="replace"), "utf-8"
        headers = {
            "content-type": [f"text/html; charset={encoding}"],
            "set-cookie": page.headers.get("set-cookie", []),
        }
        await self._fulfil(event, 200, headers, body)

    async def _load(self, event: Event) -> None:
        request, kind = event["request"], event["resourceType"]
        url, method = request["url"], request["method"]
        body = b"".join(
            b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ())
        )
        resource = ResourceRequest(
            url, method, request["headers"], body, kind in _STATIC and method == "GET"
        )
        is_awaited = self._settling.request_began(url, body, is_data=kind in _DATA)
        try:
            result = await self._loader.load(resource)
            if isinstance(result, Document) and result.status < 400:
                self._result.failures.pop(url, None)
            elif kind == "Script" or kind in _DATA:
                self._result.failures[url] = result
            if isinstance(result, Fault):
                await self._refuse(event)
            else:
                await self._fulfil(event, result.status, result.headers, result.body)
        finally:
            if is_awaited:
                self._settling.request_ended()

    async def _fulfil(
        self, event: Event, status: int, headers: Mapping[str, list[str]], body: bytes
    ) -> None:
        lines = [
            f"{name}: {value}".encode("latin-1")
            for name, values in headers.items()
            if name not in _UNSENT_HEADERS
            for value in values
        ]
        answer: dict[str, Any] = {
            "responseCode": status,
            "responsePhrase": "OK" if status < 300 else "Status",
            "binaryResponseHeaders": b64encode(b"\0".join(lines or [b"server: none"])).decode(),
            "body": b64encode(body).decode(),
        }
        try:
            await self._tab.send("Fetch.fulfillRequest", requestId=event["requestId"], **answer)
        except Error:  # for a header that the browser will not take
            await self._refuse(event)

    async def _refuse(self, event: Event) -> None:
        await self._tab.send(
            "Fetch.failRequest", requestId=event["requestId"], errorReason="BlockedByClient"
        )


def _is_needed(event: Event) -> bool:
    headers = {name.lower(): value for name, value in event["request"]["headers"].items()}
    is_prefetch = "prefetch" in headers.get("sec-purpose", headers.get("purpose", ""))
    is_unread = headers.get("accept", "").startswith(("image/", "text/event-stream"))
    return event["resourceType"] in _LOADED and not (is_prefetch or is_unread)
