"""The browser's processes: starting them cut off from the network, and ending them."""

import asyncio
import logging
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.async_api import Browser as Connection
from playwright.async_api import Error, Playwright, async_playwright

from crawlproj.utils.errors import RunError

_FEATURES_OFF = (
    # These call home or change addresses. This list replaces Playwright's own.
    "AimEnabled,AutofillServerCommunication,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,"
    "LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch,"
    "Prerender2,Translate,"
    # These cost a process for each tab or page.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI,RenderDocument,"
    "SpareRendererForSitePerProcess,ProactivelySwapBrowsingInstance,PaintHolding"
)
_ARGUMENTS = (
    # No name and no literal address resolves, so what is not intercepted goes nowhere.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-pings",
    "--disable-gpu",
    "--blink-settings=imagesEnabled=false",
    "--js-flags=--max-old-space-size=512",
    f"--disable-features={_FEATURES_OFF}",
)
_CLOSING_TIME = 10
_PROFILE = re.compile(r"--user-data-dir=((?:(?! --).)*playwright_chromiumdev_profile-\w+)")
_SOCKET_FOLDER = re.compile(r"\.?(?:org\.chromium\.Chromium|com\.google\.Chrome)\.\w{6}")


class Browser:
    """One run of Chromium. It is driven through pipes, and ends by itself when they close."""

    def __init__(self, driver: Playwright, connection: Connection) -> None:
        self._driver, self.connection = driver, connection
        self._process: psutil.Process | None = None
        self._folders: list[Path] = []
        self._is_closed = False

    @classmethod
    async def start(cls, program: str) -> "Browser":
        logging.getLogger("asyncio").addFilter(_is_not_lost_driver)
        driver = await async_playwright().start()
        try:
            connection = await driver.chromium.launch(
                executable_path=program,
                args=_ARGUMENTS,
                ignore_default_args=["--disable-popup-blocking"],
                # Chromium refuses to run in its sandbox as root.
                chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
                handle_sigint=False,
            )
            browser = cls(driver, connection)
            session = await connection.new_browser_cdp_session()
            processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        except Error as error:
            await driver.stop()
            is_sandbox = "sandboxing failed" in error.message or "usable sandbox" in error.message
            cause = "its sandbox is not available" if is_sandbox else error.message.splitlines()[0]
            raise RunError(f"the browser {program} did not start ({cause})") from error
        with suppress(psutil.Error):
            found = psutil.Process(next(p["id"] for p in processes if p["type"] == "browser"))
            # In a container of its own, the browser's number means another process here.
            browser._process = found if psutil.Process() in found.parents() else None
            browser._folders = _temporary_folders(found) if browser._process else []
        return browser

    @property
    def is_alive(self) -> bool:
        return not self._is_closed and self.connection.is_connected()

    async def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        processes = []
        with suppress(psutil.Error):
            processes = [self._process, *self._process.children(True)] if self._process else []
        with suppress(Exception):  # a dead driver raises a plain Exception
            await asyncio.wait_for(self.connection.close(), _CLOSING_TIME)
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        with suppress(Exception):
            await asyncio.wait_for(self._driver.stop(), _CLOSING_TIME)
        for folder in self._folders:
            shutil.rmtree(folder, ignore_errors=True)


def _temporary_folders(browser: psutil.Process) -> list[Path]:
    """The profile and the folder of its socket. A killed driver or browser leaves them behind."""
    # Chromium may rewrite its command line as one string.
    named = _PROFILE.search(" ".join(browser.cmdline()))
    if not named:
        return []
    folders = [profile := Path(named[1])]
    with suppress(OSError):
        sockets = (profile / "SingletonSocket").readlink().parent
        if sockets.parent == profile.parent and _SOCKET_FOLDER.fullmatch(sockets.name):
            folders.append(sockets)
    return folders


def _is_not_lost_driver(record: logging.LogRecord) -> bool:
    """Playwright leaves this error in a future that nobody reads. The pool has dealt with it."""
    error = record.exc_info[1] if record.exc_info else None
    return str(error) != "Connection closed while reading from the driver"
