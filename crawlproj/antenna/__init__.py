"""The antenna's rules and file formats, free of any crawler."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crawlproj.antenna.dates.finding import FoundTime, find_time

__all__ = ["FoundTime", "find_time"]


def __getattr__(name: str) -> Any:
    """The grammar of dates is slow to compile, and every spider imports this package."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("crawlproj.antenna.dates.finding"), name)
