"""Finds the browser, without starting it."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

from crawlproj.options.render import RenderOptions
from crawlproj.utils.errors import InputError, RunError
from crawlproj.utils.extras import needs_extra

_COMMANDS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
)
# Where `playwright install chromium` puts it.
_PLAYWRIGHT_FOLDER, _PLAYWRIGHT_FILES = "~/.cache/ms-playwright", "chromium-*/chrome-linux*/chrome"


def find_browser(options: RenderOptions) -> str:
    if not (find_spec("playwright") and find_spec("psutil")):
        raise RunError(needs_extra("rendering", "render"))
    if options.browser:
        if found := shutil.which(options.browser):
            return found
        raise InputError(f"{options.label('browser')}: {options.browser} is not a program")
    folder = Path(os.getenv("PLAYWRIGHT_BROWSERS_PATH", _PLAYWRIGHT_FOLDER)).expanduser()
    downloaded = sorted(map(str, folder.glob(_PLAYWRIGHT_FILES)), reverse=True)
    for command in (*_COMMANDS, *downloaded):
        if found := shutil.which(os.path.expandvars(command)):
            return found
    raise RunError("rendering needs Chromium or Chrome: install one, or name it in RENDER_BROWSER")
