"""The `crawlproj` command: `scrapy` with this project's settings, from any directory."""

import os
import sys

from crawlproj import __version__


def use_project_settings() -> None:
    """Unless the user names a module of their own."""
    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "crawlproj.settings")


def main() -> None:
    if sys.argv[1:] == ["--version"]:
        print(f"crawlproj {__version__}")
        return
    use_project_settings()
    try:
        from scrapy.cmdline import execute

        execute()
    except KeyboardInterrupt:  # before Scrapy has installed its own signal handlers
        sys.exit("crawlproj: interrupted")
