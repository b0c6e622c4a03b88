"""Lets a user's dict settings add to the project's, as they add to Scrapy's own."""

from collections.abc import Iterable

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawlproj import settings as project
from crawlproj.utils.errors import InputError

_TABLES = (
    "DOWNLOAD_HANDLERS",
    "DOWNLOADER_MIDDLEWARES",
    "EXTENSIONS",
    "FEED_EXPORTERS",
    "FEED_STORAGES",
)


def add_project_components(settings: BaseSettings) -> None:
    """Move them to the _BASE settings, where a user's or an add-on's dict cannot replace them."""
    for name in _TABLES:
        ours, given = getattr(project, name), settings.getdict(name)
        settings[f"{name}_BASE"].update(ours)
        if given == ours:
            settings.delete(name, settings.getpriority(name) or 0)
            settings.set(name, BaseSettings(), "default")


def require(settings: BaseSettings, table: str, paths: Iterable[str]) -> None:
    given = settings.getdict(table)
    for path in paths:
        if given.get(path, 0) is None:
            raise InputError(f"{table}: {path} cannot be switched off, since every run needs it")


def load_addons(crawler: Crawler) -> None:
    """Now, since Scrapy would do it only after the spider has checked its options and feeds."""
    settings = crawler.settings
    if settings.getdict("ADDONS"):
        crawler.addons.load_settings(settings)
        settings.set("ADDONS", {}, settings.getpriority("ADDONS") or 0)
