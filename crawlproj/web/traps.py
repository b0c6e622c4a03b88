"""Ends the endless parts of a site: growing paths, calendars and parameter explosions.

A URL's form alone proves little, since archives have dates and shops have parameters. So each
suspicious form has an allowance, which mostly only pages with nothing new to say can use up.
"""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

from crawlproj.utils.times import MONTH_LIKE
from crawlproj.web.frontier import Visit
from crawlproj.web.novelty import Novelty, SeenText

GROWING_PATH = "in a trap (a path that keeps growing)"
CALENDAR = "in a trap (an endless calendar)"
PARAMETERS = "in a trap (a parameter explosion)"
SEQUENCE = "in a trap (an endless sequence)"

_MOST_SEGMENTS = 24
_MOST_REPEATS = 3
_MOST_PARAMETERS = 24
_LONG_PATH = 10
_LONG_CHAIN = 50
_FIRST_YEAR_OF_THE_WEB = 1990
# The share of an allowance's unit that a page uses if it also links to URLs of other shapes.
_PRODUCTIVE_COST = 0.05

_NUMBER = re.compile(r"\d+")
_MONTH_NAME = re.compile(rf"\b{MONTH_LIKE}\b", re.I)
_YEAR_AND_MONTH = re.compile(r"(?<![\d.])([12]\d{3})[-/_.](?:0?[1-9]|1[0-2]|W\d\d?)(?![\da-zA-Z])")
_NAMED_DATE = re.compile(
    r"(?:calendar|schedule|agenda|\bcal\b|(?:date|year|month|week|day|\by|\bym|\bymd)[=/])"
    r"(?:\D*(?:\d\d?\D+){0,2}(\d{4})|\D*\d)",
    re.I,
)
_TOKEN = re.compile(r"=(?:0\.\d{6,}|(?=[a-z-]*\d)(?=[\d-]*[a-z])[a-z\d-]{8,})(?:&|$)", re.I)
_TOKEN_OR_TIME = re.compile(r"[\da-f]{16}|=\d{9}", re.I)


class _Address:
    def __init__(self, url: str) -> None:
        self.path, _, self.query = url.partition("://")[2].partition("?")
        self.host, *self.segments = self.path.rstrip("/").split("/")
        self.parameters = self.query.split("&") if self.query else []
        self._rest = url[url.find("/", 8) :]

    @cached_property
    def shape(self) -> str:
        names = sorted(each.partition("=")[0] for each in self.parameters)
        return "?".join([_NUMBER.sub("#", _MONTH_NAME.sub("#", self.path)), *names])

    @cached_property
    def date(self) -> re.Match[str] | None:
        return _YEAR_AND_MONTH.search(self._rest) or _NAMED_DATE.search(self._rest)

    @cached_property
    def repeats(self) -> list[int]:
        """How often each segment that occurs more than once does. Numbers repeat by chance."""
        words = [each for each in self.segments if not each.isdigit()]
        return (
            [] if len(set(words)) == len(words) else [n for n in Counter(words).values() if n > 1]
        )

    @property
    def has_token(self) -> bool:
        return bool(_TOKEN_OR_TIME.search(self._rest))

    @property
    def is_odd(self) -> bool:
        is_long = len(self.segments) >= _LONG_PATH
        return bool(self.query or self.repeats or is_long or self.date or self.has_token)


class _Allowance(NamedTuple):
    trap: str
    account: str
    size: int


class Traps:
    """Gives each suspect family of URLs an allowance, which pages with no new text use up."""

    def __init__(self) -> None:
        self._text = SeenText()
        self._spent: dict[_Allowance, float] = {}
        self._seen_parameters: set[int] = set()
        self._orders: dict[int, int] = {}
        self._last_plausible_year = datetime.now(UTC).year + 3

    def novelty(self, visit: Visit, html: str) -> Novelty:
        """Reading the text costs time, so a page at an ordinary address is taken to be new."""
        if visit.depth > _LONG_CHAIN or _Address(visit.url).is_odd:
            return self._text.judge(visit.url, html)
        return Novelty.NEW

    def sift(self, visit: Visit, novelty: Novelty, urls: list[str]) -> dict[str, str]:
        """Those of a page's new links that are in a trap, each with the trap's name."""
        trapped = {}
        source = _Address(visit.url)
        links = [_Address(url) for url in urls]
        productive = novelty and any(_leads_elsewhere(source, link) for link in links)
        for url, link in zip(urls, links, strict=True):
            allowances = [
                *_for_path(link, novelty),
                *self._for_permutation(link),
                *_for_token(link, novelty),
                *self._for_date(source, link, novelty),
                *self._for_parameters(source, link, novelty),
                *_for_sequence(visit, source, link, novelty),
            ]
            if trap := self._spend(allowances, _PRODUCTIVE_COST if productive else 1):
                trapped[url] = trap
        return trapped

    def _spend(self, allowances: list[_Allowance], cost: float) -> str | None:
        for allowance in allowances:
            self._spent[allowance] = self._spent.get(allowance, 0) + cost
            if self._spent[allowance] > allowance.size:
                return allowance.trap
        return None

    def _for_date(self, source: _Address, link: _Address, novelty: Novelty) -> Iterator[_Allowance]:
        if not (source.date and link.date):
            return
        if novelty:
            yield _Allowance(CALENDAR, link.shape, 120 if link.shape == source.shape else 500)
        year = int(link.date[1] or 0) if link.shape == source.shape else 0
        if year > self._last_plausible_year:
            yield _Allowance(CALENDAR, link.shape, 300)
        elif 0 < year < _FIRST_YEAR_OF_THE_WEB:
            yield _Allowance(CALENDAR, link.shape, 2000)

    def _for_permutation(self, link: _Address) -> Iterator[_Allowance]:
        """Filters written as folders can be chosen in any order."""
        if len(link.segments) > 2 and not any(each.isdigit() for each in link.segments):
            folders = hash((link.host, link.query, *sorted(link.segments)))
            order = hash(tuple(link.segments))
            if self._orders.setdefault(folders, order) != order:
                yield _Allowance(PARAMETERS, link.host, 200)

    def _for_parameters(
        self, source: _Address, link: _Address, novelty: Novelty
    ) -> Iterator[_Allowance]:
        if not link.parameters:
            return
        values = {hash((link.path, each)) for each in link.parameters}
        recombined = values <= self._seen_parameters
        self._seen_parameters |= values
        count = len(link.parameters)
        if count > _MOST_PARAMETERS:
            yield _Allowance(PARAMETERS, link.path, 0)
        if novelty and link.path == source.path and _TOKEN.search(link.query):
            yield _Allowance(PARAMETERS, link.path, 100)
        if recombined and len(source.parameters) > 1 and count > 1:
            if novelty:
                yield _Allowance(PARAMETERS, link.path, 1000 if count == 2 else 200)
            elif count > 3:
                yield _Allowance(PARAMETERS, link.path, 2000)


def _leads_elsewhere(source: _Address, link: _Address) -> bool:
    grows = link.path.startswith(source.path) or link.repeats
    return link.shape != source.shape and not grows and not (source.date and link.date)


def _for_path(link: _Address, novelty: Novelty) -> Iterator[_Allowance]:
    if len(link.segments) > _MOST_SEGMENTS or max(link.repeats, default=0) > _MOST_REPEATS:
        yield _Allowance(GROWING_PATH, link.host, 0)
    repeated = sum(link.repeats) - len(link.repeats)
    if novelty and (repeated > 1 or len(link.segments) > _LONG_PATH):
        yield _Allowance(GROWING_PATH, link.host, 100)
    elif repeated > 2:
        yield _Allowance(GROWING_PATH, link.host, 1000)


def _for_token(link: _Address, novelty: Novelty) -> Iterator[_Allowance]:
    """A session's id, under a name that we do not know, makes every page a new one."""
    if novelty is Novelty.REPEAT and (link.has_token or _TOKEN.search(link.query)):
        yield _Allowance(PARAMETERS, link.host, 100)


def _for_sequence(
    visit: Visit, source: _Address, link: _Address, novelty: Novelty
) -> Iterator[_Allowance]:
    if novelty and visit.depth > _LONG_CHAIN:
        account = link.shape if link.shape == source.shape else link.host
        yield _Allowance(SEQUENCE, account, 50 if novelty is Novelty.REPEAT else 2500)
