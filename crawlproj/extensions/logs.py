"""Keeps passwords and terminal control codes out of Scrapy's log, and survives its full disk."""

import io
import logging
import sys
from contextlib import suppress
from functools import cache
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.log import get_scrapy_root_handler

from crawlproj.antenna.notify import THREAD_NAME
from crawlproj.extensions.stores import store_of
from crawlproj.site.logins import Logins
from crawlproj.utils.files import WatchedFile, unwritable
from crawlproj.utils.text import hide_credentials, printable

_BUSY_LOGGERS = ("scrapy.core.engine", "scrapy.core.scraper")
_SECRET_HEADERS = ("authorization", "cookie", "proxy-authorization")


def guard_log_file() -> None:
    """If the log cannot be written, one line on standard error says so and the run goes on."""
    handler = get_scrapy_root_handler()
    if not isinstance(handler, logging.FileHandler) or isinstance(handler.stream, _LogStream):
        return
    logging.raiseExceptions = False  # Scrapy opens the file anew, and logs before we hear of it
    with suppress(OSError):
        unguarded, handler.stream = handler.stream, _LogStream(handler)
        if unguarded:
            unguarded.close()


class _LogStream(io.TextIOWrapper):
    def __init__(self, handler: logging.FileHandler) -> None:
        path = handler.baseFilename
        self._raw = WatchedFile(path, "ab", lambda error: _say_once(str(unwritable(path, error))))
        super().__init__(io.BufferedWriter(self._raw), handler.encoding, handler.errors)

    def flush(self) -> None:
        super().flush()
        self._raw.mark_whole()


@cache
def _say_once(cause: str) -> None:
    print(printable(f"crawlproj: {cause}; the log is incomplete"), file=sys.stderr)


def skip_unread_records() -> None:
    """Scrapy makes a debug record of each response and item, whether or not a handler takes it."""
    loggers = [logging.getLogger(name) for name in _BUSY_LOGGERS]
    above = [logging.getLogger(name) for name in ("", "scrapy", "scrapy.core")]
    handlers = (handler for logger in (*loggers, *above) for handler in logger.handlers)
    if all(handler.level > logging.DEBUG for handler in handlers):
        for logger in loggers:
            logger.setLevel(max(logger.getEffectiveLevel(), logging.INFO))


def _demote_warning(record: logging.LogRecord) -> bool:
    if record.levelno == logging.WARNING:
        record.levelno, record.levelname = logging.INFO, "INFO"
    return True


class SafeLogExtension:
    def __init__(self, secrets: list[str], logins: Logins | None = None) -> None:
        self.secrets = secrets
        self.logins = logins

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        headers = settings.getdict("DEFAULT_REQUEST_HEADERS")
        secrets = [settings["HTTPAUTH_PASS"], settings["MAIL_PASS"]]
        secrets += [value for name, value in headers.items() if name.lower() in _SECRET_HEADERS]
        extension = cls([str(secret) for secret in secrets if secret], store_of(crawler, Logins))
        if not settings.getint("DOWNLOAD_WARNSIZE"):
            # Its other warnings are of bodies that are too large or cut short. The summary counts
            # those, and Scrapy's advice to accept half a page is unsound here.
            logging.getLogger("scrapy.core.downloader.handlers.http11").addFilter(_demote_warning)
        # Scrapy lists the overridden settings next, and then replaces its handler once more.
        extension.watch_log()
        crawler.signals.connect(extension.watch_log, signals.spider_opened)
        return extension

    def watch_log(self) -> None:
        guard_log_file()
        if handler := get_scrapy_root_handler():
            handler.addFilter(self.clean)

    def clean(self, record: logging.LogRecord) -> bool:
        if record.threadName == THREAD_NAME:
            return False
        message = hide_credentials(record.getMessage())
        if record.name == "scrapy.crawler":
            for secret in self.secrets:
                message = message.replace(secret, "***")
        if self.logins:
            message = self.logins.hide(message)
            if record.exc_info and self.logins.secrets:
                trace = logging.Formatter().formatException(record.exc_info)
                record.exc_text = self.logins.hide(trace)
        record.msg = "\n".join(printable(line) for line in message.split("\n"))
        record.args = None
        return True
