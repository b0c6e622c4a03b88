"""A tab that shows one page after another, and keeps nothing from one to the next."""

import asyncio
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from crawlproj.downloader.rendering.browser import Browser

Event = dict[str, Any]

# Tall, since some pages load only what comes into view.
_WIDTH, _HEIGHT = 1280, 2000
_LONGEST_ERROR = 100


class TabLostError(Exception):
    """The tab or the whole browser has crashed."""


class Tab:
    """A page of the browser, with a context of its own.

    Requests are intercepted by the DevTools protocol, because Playwright's routes miss redirects.
    """

    def __init__(self, browser: Browser, page: Page, session: CDPSession) -> None:
        self.browser, self._page, self._session = browser, page, session
        self.pages_shown = 0
        self.frame_id = ""
        self.navigation_reason = ""
        # The first uncaught exception of the page.
        self.script_error = ""
        self.on_request: Callable[[Event], None] | None = None
        self._lost = asyncio.get_running_loop().create_future()
        page.on("crash", self._lose)
        page.on("pageerror", self._script_failed)
        page.on("close", self._lose)
        session.on("Fetch.requestPaused", self._request_paused)
        session.on("Page.frameRequestedNavigation", self._navigation_requested)

    @classmethod
    async def open(cls, browser: Browser, user_agent: str) -> "Tab":
        context = await browser.connection.new_context(
            user_agent=user_agent,
            viewport={"width": _WIDTH, "height": _HEIGHT},
            accept_downloads=False,
            service_workers="block",
            reduced_motion="reduce",
        )
        await context.add_init_script((files(__package__) / "static/page.js").read_text("utf-8"))
        page = await context.new_page()
        tab = cls(browser, page, await context.new_cdp_session(page))
        await tab.send("Page.enable")
        await tab.send("Fetch.enable")
        tab.frame_id = (await tab.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        return tab

    async def send(self, command: str, **parameters: Any) -> Event:
        # A crashed tab leaves some commands unanswered.
        sending = asyncio.ensure_future(self._session.send(command, parameters))
        sending.add_done_callback(lambda done: done.cancelled() or done.exception())
        await asyncio.wait([sending, self._lost], return_when=asyncio.FIRST_COMPLETED)
        if self._lost.done():
            raise TabLostError
        return sending.result()

    async def evaluate(self, expression: str) -> Any:
        answer = await self.send("Runtime.evaluate", expression=expression, returnByValue=True)
        return answer["result"].get("value")

    async def clear(self, origin: str) -> None:
        self.pages_shown += 1
        await self._page.goto("about:blank", wait_until="commit")
        kinds = "local_storage,indexeddb,cache_storage"
        await self.send("Storage.clearDataForOrigin", origin=origin, storageTypes=kinds)
        await self.send("Network.clearBrowserCookies")

    async def close(self) -> None:
        await self._page.context.close()

    def _lose(self, page: Page) -> None:
        if not self._lost.done():
            self._lost.set_result(None)

    def _script_failed(self, error: Error) -> None:
        self.script_error = self.script_error or error.message[:_LONGEST_ERROR] or "an exception"

    def _request_paused(self, event: Event) -> None:
        if self.on_request:
            self.on_request(event)

    def _navigation_requested(self, event: Event) -> None:
        if event["frameId"] == self.frame_id:
            self.navigation_reason = event["reason"]
