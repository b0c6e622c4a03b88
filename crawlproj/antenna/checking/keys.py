"""A target's KEY: the regular expression that picks the line holding its update time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

import regex

from crawlproj.antenna.dates.finding import FoundTime, find_time
from crawlproj.antenna.markup import strip_markup
from crawlproj.web.patterns import TimeBudget, compile_pattern

TIME_LIMIT_SECONDS = 2.0
"""The processor time that one KEY may spend matching one page."""

_LINE_END = re.compile(r"\r\n?|\n")


class BadPatternError(Exception):
    """A KEY that does not compile or takes too long. It fails its own target only."""


@dataclass(frozen=True)
class KeyMatch:
    time: FoundTime
    line: str
    """The whole line, as the server sent it."""


def compile_key(key: str) -> regex.Pattern[str]:
    try:
        return compile_pattern(key)
    except ValueError as error:
        raise BadPatternError(f"KEY is not a valid regular expression: {error}") from error


def search_key(
    key: str, headers: Sequence[tuple[str, str]], text: str, now: datetime, zone: ZoneInfo
) -> KeyMatch | None:
    """Return the first line of the headers, then of the body, that matches and gives a time."""
    if not key:
        return None
    matcher = _Matcher(key)
    for line in (*(f"{name}: {value}" for name, value in headers), *_LINE_END.split(text)):
        for part in matcher.parts_to_read(line):
            if found := find_time(part, now, zone):
                return KeyMatch(found, line)
    return None


class _Matcher:
    def __init__(self, key: str) -> None:
        pattern = compile_key(key)
        # A leading ".*" matches from the first character or not at all. Trying the others is
        # quadratic, and a minified page is one long line.
        is_anchored = key.startswith(".*") and "|" not in key
        self._search = pattern.match if is_anchored else pattern.search
        # WDB's rule: with one of these characters, only the matched text is read.
        self._cuts_line = any(character in key for character in ".*+")
        # Without ".*" the cut is probably an accident, as in "Last mod.".
        self._reads_whole_line = ".*" not in key
        self._budget = TimeBudget(TIME_LIMIT_SECONDS)

    def parts_to_read(self, line: str) -> Iterator[str]:
        yield from self._parts_of(line)
        if ("<" in line or "&" in line) and (plain := strip_markup(line)) != line:
            yield from self._parts_of(plain)

    def _parts_of(self, line: str) -> Iterator[str]:
        if match := self._match(line):
            if self._cuts_line:
                yield match[0]
            if self._reads_whole_line:
                yield line

    def _match(self, line: str) -> regex.Match[str] | None:
        if not line:
            return None
        try:
            with self._budget as timeout:
                return self._search(line, timeout=timeout)
        except (TimeoutError, MemoryError) as error:
            raise BadPatternError(
                f"KEY is too costly to match on this page (the limit is {TIME_LIMIT_SECONDS:g} s)"
            ) from error
