"""Shares a few tabs among the pages, and replaces a tab or a browser that breaks."""

import asyncio
from collections.abc import Awaitable
from contextlib import AsyncExitStack

from playwright.async_api import Error

from crawlproj.documents.document import Document
from crawlproj.downloader.rendering.browser import Browser
from crawlproj.downloader.rendering.installation import find_browser
from crawlproj.downloader.rendering.loading import Loader
from crawlproj.downloader.rendering.tab import Tab, TabLostError
from crawlproj.downloader.rendering.visit import PageVisit, Rendering
from crawlproj.downloader.results import RequestRefusedError
from crawlproj.options.render import RenderOptions
from crawlproj.web.fault import STOPPED, Fault, FaultKind
from crawlproj.web.urls import origin

# A new tab costs as much as several pages, but an old one holds on to memory.
_PAGES_FOR_A_TAB = 50
_OPENING_TIME, _CLEARING_TIME = 60, 10
_CRASHED = Fault(FaultKind.OTHER, "the browser crashed on it")


class TabPool:
    """Owns the browser and its tabs. The browser starts with the first page that needs it."""

    def __init__(self, options: RenderOptions, user_agent: str, largest: int) -> None:
        self._options, self._user_agent, self._largest = options, user_agent, largest
        self._program = find_browser(options)
        self._browser: Browser | None = None
        self._idle: list[Tab] = []
        self._slots = asyncio.Semaphore(options.tabs)
        self._starting, self._entering = asyncio.Lock(), asyncio.Lock()

    async def render(self, page: Document, loader: Loader) -> Rendering:
        # After a crash each page gets a new browser to itself, so that only the culprit fails.
        for is_retry in (False, True):
            async with AsyncExitStack() as held:
                async with self._entering:
                    for _ in range(self._options.tabs if is_retry else 1):
                        await held.enter_async_context(self._slots)
                if is_retry:
                    await self.close()  # a dying browser passes for alive for a moment
                if rendering := await self._attempt(page, loader):
                    return rendering
        raise RequestRefusedError(_CRASHED)

    async def close(self) -> None:
        async with self._starting:
            if self._browser:
                await self._browser.close()

    async def _attempt(self, page: Document, loader: Loader) -> Rendering | None:
        """None after a crash."""
        if loader.is_stopped:
            raise RequestRefusedError(STOPPED)
        browser = await self._running_browser()
        try:
            opening = Tab.open(browser, self._user_agent) if not self._idle else None
            tab = await asyncio.wait_for(opening, _OPENING_TIME) if opening else self._idle.pop()
        except Exception:  # a dead driver raises a plain Exception
            await browser.close()
            return None
        rendering = refusal = None
        try:
            visit = PageVisit(tab, page, loader, self._options.timeout, self._largest)
            rendering = await visit.render()
        except (Error, TabLostError):
            return None
        except RequestRefusedError as error:
            refusal = error
        finally:
            await self._release(tab, origin(page.url), is_sound=rendering is not None)
        # If the whole browser froze, this page may not be the one to blame.
        if refusal and browser.is_alive:
            raise refusal
        return rendering

    async def _running_browser(self) -> Browser:
        async with self._starting:
            if self._browser is None or not self._browser.is_alive:
                self._idle.clear()
                if self._browser:
                    await self._browser.close()
                self._browser = await Browser.start(self._program)
            return self._browser

    async def _release(self, tab: Tab, origin: str, *, is_sound: bool) -> None:
        if is_sound and tab.pages_shown < _PAGES_FOR_A_TAB and await _succeeds(tab.clear(origin)):
            if tab.browser.is_alive:
                self._idle.append(tab)
        elif not await _succeeds(tab.close()):
            await tab.browser.close()


async def _succeeds(step: Awaitable[None]) -> bool:
    try:
        await asyncio.wait_for(step, _CLEARING_TIME)
    except Exception:  # a dead driver raises a plain Exception
        return False
    return True
