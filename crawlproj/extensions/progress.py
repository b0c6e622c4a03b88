import asyncio
import logging
import os
import sys
from time import monotonic
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.log import get_scrapy_root_handler

from crawlproj.extensions.outcome import outcome_of
from crawlproj.run.outcome import duration
from crawlproj.utils.text import counted

_INTERVAL = 0.2
_ERASE_LINE = "\r\x1b[K"


class ProgressExtension:
    """Keeps one line of progress at the foot of a terminal."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.outcome = outcome_of(crawler)
        self._timer: asyncio.TimerHandle | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        feeds = crawler.settings.getdict("FEEDS")
        items_on_screen = "stdout:" in feeds and sys.stdout.isatty()
        on_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        if not on_terminal or items_on_screen or not crawler.settings.getbool("LOG_ENABLED"):
            raise NotConfigured
        extension = cls(crawler)
        crawler.signals.connect(extension.spider_opened, signals.spider_opened)
        crawler.signals.connect(extension.spider_closed, signals.spider_closed)
        return extension

    def spider_opened(self) -> None:
        if handler := get_scrapy_root_handler():
            handler.addFilter(self.make_room)
        self._timer = asyncio.get_event_loop().call_later(_INTERVAL, self.draw)

    def spider_closed(self) -> None:
        self.make_room()
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def make_room(self, record: logging.LogRecord | None = None) -> bool:
        if self._timer:
            print(end=_ERASE_LINE, file=sys.stderr, flush=True)
        return True

    def draw(self) -> None:
        # A line that wraps could not be erased.
        width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        print(end=_ERASE_LINE + self._line()[: width - 1], file=sys.stderr, flush=True)
        self._timer = asyncio.get_event_loop().call_later(_INTERVAL, self.draw)

    def _line(self) -> str:
        if not self.crawler.engine.running:
            return "Stopping after the requests under way; Ctrl-C again stops at once"
        items = self.crawler.stats.get_value("item_scraped_count", 0)
        parts = [self.outcome.progress() if self.outcome.progress else counted(items, "item")]
        if problems := self.outcome.problems.total():
            parts.append(counted(problems, "problem"))
        elapsed = duration(monotonic() - self.outcome.started)
        return f"{self.crawler.spidercls.name}: {', '.join(parts)} ({elapsed})"
