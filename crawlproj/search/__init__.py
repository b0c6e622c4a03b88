"""A search index in one SQLite file: `Index` reads it, and `writer.IndexWriter` fills it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crawlproj.search.index import Hit, Index

__all__ = ["Hit", "Index"]


def __getattr__(name: str) -> Any:
    """A crawl imports this package, and has no use for the patterns that read a query."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("crawlproj.search.index"), name)
