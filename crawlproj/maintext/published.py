"""Turns the dates that pages give for their publication into ISO 8601."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta, timezone

from crawlproj.documents.patterns import lazy_pattern
from crawlproj.utils.times import MONTH_NUMBERS, iso

_LONGEST = 80
# Outside these lie the zero and the "never" of databases.
_YEARS = range(1000, 2200)
_EPOCH = date(1970, 1, 1)

_MONTH = rf"(?P<month>{'|'.join(MONTH_NUMBERS)})\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4})"
# 5/1/2024 is not among them: it is May in one country and January in the next.
_DATES = [
    lazy_pattern(rf"{_WEEKDAY}{spelling}(?!\d)", re.ASCII)
    for spelling in (
        rf"{_YEAR} ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?{_DAY}(?: ?日)?",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_DAY}\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"{_DAY}\.?[ -]{_MONTH},?[ -]{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
    )
]
# The year before each Japanese era's first.
_ERAS = {"令和": 2018, "平成": 1988}
_ERA_YEAR = lazy_pattern(rf"^({'|'.join(_ERAS)}) ?(\d\d?|元)")
_TIME = lazy_pattern(
    r"(?: ?\(\w+\))?[ ,t]*(?:at )?(?P<hour>\d\d?)[:時]?(?P<minute>\d\d)分?"
    r"(?::?(?P<second>\d\d)(?:[.,]\d+)?秒?)? ?(?P<half>[ap]m)? ?(?P<zone>[a-z]*)"
    r" ?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?: \(.*\))?"
)
# RFC 2822's names and a few more. Its CST is left out, since pages also mean China by that.
_ZONE_HOURS = (
    dict.fromkeys(("z", "ut", "utc", "gmt"), 0)
    | {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
    | {"cet": 1, "cest": 2, "jst": 9, "kst": 9}
)


def iso_published(written: str) -> str | None:
    """An instant in UTC, or the date alone unless both a time and its zone are given."""
    if len(written) > _LONGEST:
        return None
    text = " ".join(unicodedata.normalize("NFKC", written).lower().split())
    text = _ERA_YEAR.sub(_common_year, text)
    found = next(filter(None, (spelling.match(text) for spelling in _DATES)), None)
    if found is None:
        return None
    month = found["month"]
    month_number = int(month) if month.isdigit() else MONTH_NUMBERS[month]
    try:
        day = date(int(found["year"]), month_number, int(found["day"]))
        if day.year not in _YEARS or day == _EPOCH:
            return None
        clock = _zoned_time(text[found.end() :])
    except ValueError:
        return None
    return day.isoformat() if clock is None else iso(datetime.combine(day, clock))


def _common_year(found: re.Match[str]) -> str:
    return str(_ERAS[found[1]] + (1 if found[2] == "元" else int(found[2])))


def _zoned_time(text: str) -> time | None:
    found = _TIME.fullmatch(text)
    if found is None:
        return None
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        offset = -offset if found["sign"] == "-" else offset
    elif found["zone"] in _ZONE_HOURS:
        offset = timedelta(hours=_ZONE_HOURS[found["zone"]])
    else:
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "pm" else 0)
    return time(hour, int(found["minute"]), int(found["second"] or 0), tzinfo=timezone(offset))
