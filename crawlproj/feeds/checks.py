"""Reads FEEDS before the crawl: Scrapy would only log a bad one, and then save nothing."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import urlsplit

from scrapy import Spider
from scrapy.settings import BaseSettings
from scrapy.utils.conf import feed_complete_default_values_from_settings
from w3lib.url import file_uri_to_path

from crawlproj.utils.errors import InputError
from crawlproj.utils.text import nearest

_JSON_FORMATS = ("json", "jsonl", "jsonlines", "jl")


def check_feeds(spider: Spider, item_fields: list[str]) -> None:
    settings = spider.settings
    for uri, options in _feeds(settings):
        _expect("format", [options["format"]], list(settings.getwithbase("FEED_EXPORTERS")), uri)
        if not PureWindowsPath(uri).drive:
            _expect(
                "scheme", [urlsplit(uri).scheme], list(settings.getwithbase("FEED_STORAGES")), uri
            )
        if not options["uri_params"]:
            known = ["time", "batch_time", "batch_id", *dir(spider)]
            _expect("placeholder", re.findall(r"%\(([^)]*)\)", uri), known, uri)
        if not settings["ITEM_PIPELINES"]:  # the user's own may add fields
            _expect("field", list(options["fields"] or ()), item_fields, uri)
        if options["batch_item_count"] and "%(batch_" not in uri:
            raise InputError(f"feed {uri}: a feed in batches needs %(batch_id)d in its name")
        _check_encoding(uri, options)


def local_feeds(settings: BaseSettings) -> dict[Path, dict[str, Any]]:
    """The options of each feed that is a file."""
    return {file: options for uri, options in _feeds(settings) if (file := local_path(uri))}


def local_path(uri: str) -> Path | None:
    name = file_uri_to_path(uri) if uri.startswith("file:") else uri
    return None if "://" in name or name == "stdout:" else Path(name).expanduser().resolve()


def refuse_as_feed(path: Path, settings: BaseSettings) -> None:
    if path.resolve() in local_feeds(settings):
        raise InputError(f"{path} is written by the spider itself; give the feed (-O) another name")


def _feeds(settings: BaseSettings) -> Iterator[tuple[str, dict[str, Any]]]:
    for uri, options in settings.getdict("FEEDS").items():
        if not isinstance(options, dict):
            raise InputError(f'feed {uri}: its options must be like {{"format": "jsonl"}}')
        yield str(uri), feed_complete_default_values_from_settings(options, settings, str(uri))


def _expect(kind: str, words: list[str], known: list[str], uri: str) -> None:
    for word in words:
        if word not in known:
            closest = nearest(word, filter(None, known))
            raise InputError(f"feed {uri}: unknown {kind} {word!r}; the nearest is {closest!r}")


def _check_encoding(uri: str, options: dict[str, Any]) -> None:
    try:
        encoding = codecs.lookup(options["encoding"] or "utf-8").name
    except LookupError as error:
        raise InputError(f"feed {uri}: {error}") from None
    if options["format"] in _JSON_FORMATS and encoding != "utf-8":
        raise InputError(
            f"feed {uri}: JSON is written in UTF-8; only CSV and XML can be {encoding}"
        )
