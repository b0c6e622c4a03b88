"""Checks Scrapy's own settings, whose bad values would otherwise end in a traceback."""

import logging
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings, default_settings
from scrapy.utils.conf import closest_scrapy_cfg

from crawlproj.utils.errors import InputError
from crawlproj.utils.files import check_stream
from crawlproj.utils.text import nearest

# Their defaults are whole numbers, though Scrapy reads fractions.
_FRACTIONAL = ("DOWNLOAD_DELAY", "DOWNLOAD_TIMEOUT", "DNS_TIMEOUT")
_POSITIVE = ("CONCURRENT_ITEMS", "CONCURRENT_REQUESTS_PER_DOMAIN")


def check_assignments(assignments: list[str]) -> None:
    """The `-s` values that Scrapy parses at once, and whose faults it would blame on `-s`."""
    for name, _, value in (each.partition("=") for each in assignments):
        if isinstance(vars(default_settings).get(name), dict):
            _check_type(BaseSettings({name: value}), name)


def check_scrapy_settings(settings: BaseSettings) -> None:
    for name in default_settings.__all__:
        if isinstance(settings[name], str) and settings.getpriority(name):
            _check_type(settings, name)
    _check_log(settings)
    if settings.getbool("HTTPCACHE_ENABLED") and not closest_scrapy_cfg():
        # Scrapy places a relative folder beside scrapy.cfg, and gives up if there is none.
        settings.set(
            "HTTPCACHE_DIR", str(Path(".scrapy", settings["HTTPCACHE_DIR"]).absolute()), "cmdline"
        )


def _check_type(settings: BaseSettings, name: str) -> None:
    default = vars(default_settings).get(name)
    read: Callable[[str], Any]
    if isinstance(default, bool) or name.endswith("_ENABLED"):
        read, expected = settings.getbool, "True or False"
    elif isinstance(default, float) or name in _FRACTIONAL:
        read, expected = settings.getfloat, "a number of 0 or more"
    elif isinstance(default, int):
        read, expected = settings.getint, f"a whole number of {int(name in _POSITIVE)} or more"
    elif isinstance(default, dict):
        read, expected = settings.getdict, "a JSON object"
    else:
        return
    try:
        value = read(name)
    except (ValueError, TypeError):
        value = math.nan
    lowest = -math.inf if "PRIORITY" in name else int(name in _POSITIVE)
    if isinstance(value, int | float) and not lowest <= value < math.inf:
        shown = "the value" if isinstance(default, dict) else repr(settings[name])
        raise InputError(f"{name}: {shown} is not {expected}")


def _check_log(settings: BaseSettings) -> None:
    level, levels = settings["LOG_LEVEL"], logging.getLevelNamesMapping()
    if isinstance(level, str):
        if level.upper() not in levels:
            raise InputError(
                f"unknown log level {level!r}; the nearest is {nearest(level, levels)}"
            )
        settings.set("LOG_LEVEL", level.upper(), settings.getpriority("LOG_LEVEL") or 0)
        if levels[level.upper()] > logging.INFO:
            settings.set("LOG_VERSIONS", [], "default")  # nobody would see what was looked up
    if settings["LOG_FILE"]:
        log_file = Path(settings["LOG_FILE"])
        check_stream(log_file)
        log_file.parent.mkdir(parents=True, exist_ok=True)
