"""Hands a run's state store from its spider to its pipelines, which never see the spider."""

from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler

_Store = TypeVar("_Store")

_stores: WeakKeyDictionary[Crawler, dict[type, Any]] = WeakKeyDictionary()


def give_store(crawler: Crawler, store: _Store) -> _Store:
    _stores.setdefault(crawler, {})[type(store)] = store
    return store


def store_of(crawler: Crawler, kind: type[_Store]) -> _Store | None:
    """None under another project's spider, or in a run without a state."""
    return _stores.get(crawler, {}).get(kind)
