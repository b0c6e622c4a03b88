"""Checks and shares the workers' feeds, so that a killed worker loses no finished page."""

import socket
from pathlib import Path

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawlproj.distributed.store import RedisCrawlStore
from crawlproj.extensions.feeds import keep_last_good
from crawlproj.feeds.checks import local_feeds, local_path
from crawlproj.utils.errors import InputError
from crawlproj.utils.files import unwritable

# These have no header, and each item is one write.
_SHAREABLE = ("jsonl", "jsonlines", "jl", "bulk")


def refuse_buffered_feeds(settings: BaseSettings) -> None:
    for uri, options in settings.getdict("FEEDS").items():
        if options.get("postprocessing") or not (local_path(str(uri)) or uri == "stdout:"):
            raise InputError(
                f"feed {uri}: with REDIS_URL a feed must be a plain local file, "
                "or a killed worker would take its items with it"
            )
    for file, options in local_feeds(settings).items():
        if options["format"] in ("json", "xml"):
            raise InputError(
                f"feed {file}: with REDIS_URL use .jsonl or .csv, "
                "since a killed worker would leave this format without its ending"
            )


def share_feeds(
    settings: BaseSettings, ledger: RedisCrawlStore, crawler: Crawler | None = None
) -> None:
    """Workers with one command line name one file, and none may erase what another wrote."""
    feeds, complete = settings.getdict("FEEDS"), local_feeds(settings)
    for uri, options in feeds.items():
        if (file := local_path(str(uri))) is None or "%(worker)s" in file.as_posix():
            continue
        is_shared = complete[file]["format"] in _SHAREABLE and "%(" not in file.as_posix()
        if crawler and is_shared and options.get("overwrite"):
            _keep_last_good(crawler, file)
        is_first = ledger.is_first_to_write(f"{socket.gethostname()} {file}")
        if is_shared:
            if is_first and options.get("overwrite"):
                _empty(file)
            feeds[uri] = options | {"overwrite": False}
        elif not is_first:
            raise InputError(
                f"feed {uri} belongs to another worker of this crawl: "
                "put %(worker)s in its name, or use a .jsonl file, which workers can share"
            )
    settings.set("FEEDS", feeds, settings.getpriority("FEEDS") or 0)


def _keep_last_good(crawler: Crawler, file: Path) -> None:
    """Every worker calls this before it writes, so any of them can remove the copy at the end."""
    try:
        if file.is_file() or not (file.exists() or file.is_relative_to("/proc")):
            keep_last_good(crawler, file)
    except OSError as error:
        raise unwritable(file, error) from error


def _empty(file: Path) -> None:
    if file.is_file():
        file.write_bytes(b"")
