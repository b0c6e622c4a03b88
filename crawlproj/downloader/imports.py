"""Imports Scrapy's TLS support without the cost that a plain import has."""

import inspect
import sys
from importlib import import_module
from types import SimpleNamespace

from scrapy.utils import deprecate


def import_tls_support() -> None:
    """It defines three deprecated classes, and asks `inspect` for the name of their module.

    `inspect` would search every loaded module once for each frame of the stack, in 0.15 s.
    """
    quick = {
        "stack": lambda: [(sys._getframe(1),), (sys._getframe(2),)],
        "getmodule": lambda frame: sys.modules[frame.f_globals["__name__"]],
    }
    vars(deprecate)["inspect"] = SimpleNamespace(**vars(inspect) | quick)
    try:
        import_module("scrapy.core.downloader.contextfactory")
    finally:
        vars(deprecate)["inspect"] = inspect
