"""Parsers for option values: strings from a command line, or Python values from a module."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from crawlproj.utils.text import nearest
from crawlproj.web.patterns import Pattern
from crawlproj.web.urls import parse_typed

_HEADER = re.compile(r"([A-Za-z0-9_.-]+): *([^\x00-\x1f]*)")
_FLAGS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


def text(value: Any) -> str:
    return str(value).strip()


def flag(value: Any) -> bool:
    try:
        return _FLAGS[_word(value)]
    except KeyError:
        raise ValueError(f"{value!r} is neither true nor false") from None


def at_least(minimum: int) -> Callable[[Any], int]:
    def parse(value: Any) -> int:
        digits = _word(value)
        if not digits.isdecimal() or int(digits) < minimum:
            raise ValueError(f"{value!r} is not a whole number of {minimum} or more")
        return int(digits)

    return parse


def whole_number(lowest: int, highest: int) -> Callable[[Any], int]:
    def parse(value: Any) -> int:
        if (found := at_least(lowest)(value)) > highest:
            raise ValueError(f"{value!r} is more than {highest}")
        return found

    return parse


def number(lowest: float, highest: float = math.inf) -> Callable[[Any], float]:
    def parse(value: Any) -> float:
        with suppress(ValueError):
            if math.isfinite(found := float(_word(value))) and lowest <= found <= highest:
                return found
        upper = "up" if highest == math.inf else f"to {highest}"
        raise ValueError(f"{value!r} is not a number from {lowest} {upper}")

    return parse


def limit(minimum: int) -> Callable[[Any], int | None]:
    """A whole number, or `none` for no limit."""
    return lambda value: None if _word(value) == "none" else at_least(minimum)(value)


def one_of(*choices: str) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        if _word(value) not in choices:
            raise ValueError(
                f"{value!r} is not one of {', '.join(choices)}; "
                f"the nearest is {nearest(str(value), choices)!r}"
            )
        return _word(value)

    return parse


def list_of(parse: Callable[[Any], str]) -> Callable[[Any], tuple[str, ...]]:
    def parse_all(value: Any) -> tuple[str, ...]:
        parts = value if isinstance(value, list | tuple | set) else str(value).split(",")
        return tuple(parse(part) for part in parts if text(part))

    return parse_all


def url(value: Any) -> str:
    return parse_typed(str(value))


def urls(value: Any) -> tuple[str, ...]:
    """Separated by blanks, because a URL may hold a comma."""
    parts = value if isinstance(value, list | tuple) else str(value).split()
    return tuple(url(part) for part in parts)


def mapping(value: Any) -> Mapping[str, Any]:
    found = json.loads(value) if isinstance(value, str) else value
    if not isinstance(found, Mapping):
        raise ValueError('write it as a JSON object, like {"key": "value"}')
    return found


def headers(value: Any) -> tuple[tuple[str, str], ...]:
    """`Name: value` lines, or a mapping. No message quotes them, since they may be secret."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        value = json.loads(value)
    is_mapping = isinstance(value, Mapping)
    lines = (
        [f"{name}: {each}" for name, each in value.items()]
        if is_mapping
        else text(value).splitlines()
    )
    found = [_HEADER.fullmatch(line.strip()) for line in lines if line.strip()]
    if not all(found):
        raise ValueError("each header must be one line of the form 'Name: value'")
    return tuple((header[1], header[2]) for header in found if header)


def mail_address(value: Any) -> str:
    if not re.fullmatch(r"[^@\s<>]+@[^@\s<>]+", text(value)):
        raise ValueError(f"{value!r} is not a mail address")
    return text(value)


def pattern(value: Any) -> Pattern:
    return Pattern(getattr(value, "pattern", None) or str(value))


def path(value: Any) -> Path:
    if value == "-":
        raise ValueError("this takes a file, not standard input or output")
    # A shell leaves the tilde of `-a output=~/x` alone.
    try:
        return Path(str(value)).expanduser()
    except RuntimeError:
        raise ValueError(f"{value!r} names a home folder that does not exist") from None


def folder(value: Any) -> Path:
    if not (found := path(value)).is_dir():
        raise ValueError(f"{found} is not a folder")
    return found


def zone(value: Any) -> ZoneInfo:
    try:
        return ZoneInfo(text(value))
    except (KeyError, ValueError, OSError):
        closest = "Asia/Tokyo" if value == "JST" else nearest(text(value), available_timezones())
        raise ValueError(f"{value!r} is not a time zone; the nearest is {closest!r}") from None


def _word(value: Any) -> str:
    return unicodedata.normalize("NFKC", text(value)).lower()
