"""Keeps passwords and terminal control codes out of Scrapy's log."""

import logging
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.log import get_scrapy_root_handler

from crawlproj.text import hide_credentials, printable

_SECRET_HEADERS = ("authorization", "cookie", "proxy-authorization")


class SafeLogExtension:
    def __init__(self, secrets: list[str]) -> None:
        self.secrets = secrets

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        headers = settings.getdict("DEFAULT_REQUEST_HEADERS")
        secrets = [settings["HTTPAUTH_PASS"], settings["MAIL_PASS"]]
        secrets += [value for name, value in headers.items() if name.lower() in _SECRET_HEADERS]
        extension = cls([str(secret) for secret in secrets if secret])
        # Scrapy lists the overridden settings next, and then replaces its handler once more.
        extension.watch_log()
        crawler.signals.connect(extension.watch_log, signals.spider_opened)
        return extension

    def watch_log(self) -> None:
        if handler := get_scrapy_root_handler():
            handler.addFilter(self.clean)

    def clean(self, record: logging.LogRecord) -> bool:
        message = hide_credentials(record.getMessage())
        if record.name == "scrapy.crawler":
            for secret in self.secrets:
                message = message.replace(secret, "***")
        record.msg = "\n".join(printable(line) for line in message.split("\n"))
        record.args = None
        return True
