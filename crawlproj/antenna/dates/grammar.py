"""Find what is shaped like a date, without judging whether that date can be.

The text comes from `time_text`, so blanks are single. Every repeat below is bounded, which makes
a scan linear in the length of the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from crawlproj.antenna.dates.numerals import KANJI_NUMERALS, read_number
from crawlproj.utils.times import MONTH_NUMBERS


@dataclass(frozen=True)
class Clock:
    hour: int
    minute: int
    second: int
    utc_offset_minutes: int | None


@dataclass(frozen=True)
class WrittenTime:
    start: int
    year: int | None
    month: int
    day: int
    clock: Clock | None


# 明治 and 大正 are here so that their years are refused as too old, not read as 20xx.
_YEAR_BEFORE_ERA = {
    "令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925,
    "大正": 1911, "明治": 1867,
}  # fmt: skip
_ZONE_HOURS = {
    "Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "JST": 9, "日本時間": 9,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
_MAX_OFFSET_MINUTES = 14 * 60
_IMPOSSIBLE_YEAR = 0

_NUMBER = rf"(?:\d{{1,2}}(?!\d)|[{KANJI_NUMERALS}]{{1,3}})"
_ERA = r"(?P<era>令和|平成|昭和|大正|明治|(?<![A-Za-z0-9])[RHS])[. ]?"
_SECOND_YEAR = r"(?: ?[(\[][^()\[\]]{1,12}[)\]])?"
_MONTH_NAME = rf"(?<![A-Za-z])(?P<month_name>(?i:{'|'.join(MONTH_NUMBERS)}))(?![A-Za-z])\.?"
_ORDINAL = r"(?: ?(?i:st|nd|rd|th)\b)?"
_ORDINAL_DAY = rf"(?P<day>\d\d?)(?!\d){_ORDINAL}"
_MERIDIEM = r"(?:(?i:[ap]\.? ?m(?![a-z])\.?)|午前|午後|ごぜん|ごご)"
_NOT_IN_CHAIN = r"(?<!\d|\d[-/.])"
# Short numbers are also found in times (9:10-11:00), model names (A4/5) and prices.
_STANDS_ALONE = r"(?<![\dA-Za-z$¥€£]|\d[-/.:])"
# Two digits after "March 5" may just as well be an hour or a count.
_YEAR_AFTER_NAME = (
    r"(?:(?:[-/.]| ?, ?| )?(?P<year>\d{4})(?!\d)"
    r"|(?:[-/.]|,? ['’])(?P<year>\d\d)(?!\d|:\d|,? \d{4})"
    r"|,? (?P<year>\d\d)(?=,? (?:at )?\d\d?:\d| ?$|[,.;)\]](?!\d)))?"
)

_DATE_FORMS = (
    # 令和6年3月5日, 2024年(令和6年)3月5日, 三月五日
    rf"(?<!\d)(?:(?:{_ERA})?(?P<year>\d{{1,9}}|[{KANJI_NUMERALS}]{{1,7}}|元){_SECOND_YEAR}"
    rf" ?(?:年|ねん){_SECOND_YEAR}[の、,]? ?|(?<![{KANJI_NUMERALS}]))"
    rf"(?P<month>{_NUMBER}) ?(?:月|がつ) ?(?P<day>{_NUMBER}) ?(?P<day_unit>日|にち)",
    # R6.3.5
    rf"{_ERA}(?P<year>\d\d?|元){_SECOND_YEAR}"
    r"(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)",
    # 2024年3/5
    rf"(?<!\d)(?:{_ERA})?(?P<year>\d{{1,4}}|元)年 ?(?P<month>\d\d?)/(?P<day>\d\d?)(?!\d)",
    # 2024/03/05, 2024. 3. 5
    rf"{_NOT_IN_CHAIN}(?P<year>\d{{4}}){_SECOND_YEAR}"
    r" ?(?P<mark>[-/.]) ?(?P<month>\d\d?) ?(?P=mark) ?(?P<day>\d\d?)(?!\d)",
    # 20240305
    rf"{_NOT_IN_CHAIN}(?P<year>\d{{4}})(?P<month>\d\d)(?P<day>\d\d)(?![\dA-SU-Za-z])",
    # 3/5/2024, 5.3.2024
    rf"{_STANDS_ALONE}(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d{{4}})(?!\d)",
    rf"{_STANDS_ALONE}(?P<day>\d\d?)(?P<mark>\. ?)(?P<month>\d\d?)(?P=mark)"
    r"(?P<year>\d{4})(?!\d)",
    # 24/3/5, 24.03.05
    rf"{_STANDS_ALONE}(?P<year>\d\d)(?P<mark>[-/])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)",
    rf"{_STANDS_ALONE}(?<![A-Za-z]/)(?P<year>\d\d)\.(?P<month>\d\d)\.(?P<day>\d\d)(?!\d)",
    # 2024-Mar-05
    rf"{_NOT_IN_CHAIN}(?P<year>(?:19|20)\d\d)[-/. ]{_MONTH_NAME}[-/ ]?{_ORDINAL_DAY}"
    r"(?!,? \d{4}|:\d)",
    # 5th of March 2024, but not the 10 in "Top 10 March 5, 2024"
    rf"{_STANDS_ALONE}{_ORDINAL_DAY}(?: (?i:of) |\. |[-/. ])?{_MONTH_NAME}"
    rf"(?! \d\d?{_ORDINAL},? \d{{4}}){_YEAR_AFTER_NAME}",
    # March 5th, 2024
    rf"{_MONTH_NAME}(?: (?i:the) |[-/ ])?{_ORDINAL_DAY}(?![A-Za-z]|:\d){_YEAR_AFTER_NAME}",
    # 3/5, 3.5
    rf"{_STANDS_ALONE}(?P<month>\d\d?)[-/](?P<day>\d\d?)(?!\d)",
    rf"{_STANDS_ALONE}(?<![A-Za-z]/)(?P<month>\d\d?)(?P<dotted_pair>\.)(?P<day>\d\d?)(?!\d)",
)
# The look-ahead spares trying every form at every character of ordinary text.
_DATE = regex.compile(
    rf"(?=[\d{KANJI_NUMERALS}元令平昭大明RHS]|(?i:[adfjmnos][aceopu][bcglnprtvy]))"
    rf"(?:{'|'.join(_DATE_FORMS)})",
    regex.ASCII,
)

_ENGLISH_WEEKDAY = (
    r"(?i:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?(?![a-z])\.?)"
)
_JAPANESE_WEEKDAY = r"(?:[月火水木金土日]曜日?|(?:げつ|か|すい|もく|きん|ど|にち)ようび?)"
_WEEKDAY = regex.compile(
    rf"[,.]? ?(?:[(\[【〔<] ?(?:{_ENGLISH_WEEKDAY}|{_JAPANESE_WEEKDAY}|[月火水木金土日祝])"
    rf"(?:[・,、/ ]?[祝休振][日休]?)? ?[)\]】〕>]|{_ENGLISH_WEEKDAY}|{_JAPANESE_WEEKDAY}"
    # A bare 日 or 月 touching a number is its unit: 3.5日.
    r"|(?<= )[月火水木金土日](?= ?(?:\d\d?[:時]|午)))",
    regex.ASCII,
)

_CLOCK_FORMS = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,]\d{1,12})?)?(?!\d)",
    # 時間 is a duration, and 一時 before another kanji means "for a while".
    rf"(?!一時[停中休閉的])(?P<hour>{_NUMBER}) ?(?:時(?!間)|じ(?!かん))(?:(?P<half>半|はん)"
    rf"| ?(?P<minute>{_NUMBER}) ?(?:分|ふん|ぷん)(?: ?(?P<second>{_NUMBER}) ?(?:秒|びょう))?"
    r"|(?P<minute>\d\d)(?!\d))?",
    r"(?P<noon>正午)",
    # ISO 8601 basic
    r"(?<=T)(?P<hour>\d\d)(?:(?P<minute>\d\d)(?:(?P<second>\d\d)(?:[.,]\d{1,12})?)?)?(?![\d:])",
    r"(?P<hour>[012]?\d):(?!\d)",
    rf"(?P<hour>\d\d?)(?= ?{_MERIDIEM})",
    r"(?(meridiem)(?P<hour>\d\d?)(?![-/.]?\d)|(?!))",
)
_CLOCK = regex.compile(
    r"(?:(?P<iso>[Tt])|[_:]|\.? ?(?:[-,、@|/・の(\[] ?)?(?:(?i:at) )?)"
    rf"(?:(?P<meridiem>{_MERIDIEM}) ?)?(?:{'|'.join(_CLOCK_FORMS)})"
    rf"(?(meridiem)|(?: ?(?P<meridiem>{_MERIDIEM}))?)",
    regex.ASCII,
)
# Any name in capitals is stepped over, so that an offset or a year after it is still seen.
_ZONE = regex.compile(
    r"(?: ?[(\[]? ?(?P<name>[A-Z]{1,5}|(?i:utc|gmt|jst|[cmp][sd]t|edt)|(?<=\d)z|日本時間)"
    r"(?![A-Za-z])[)\]]?)?"
    r"(?: ?[(\[]?(?:UTC|GMT)?(?P<sign>[-+])"
    r"(?:(?P<hours>\d\d)(?::?(?P<minutes>\d\d))?"
    r"|(?<=(?i:utc?|gmt).)(?P<hours>\d)(?::(?P<minutes>\d\d))?)"
    r"(?![-/.:]?\d)[)\]]?(?: \([A-Z]{1,5}\))?)?",
    regex.ASCII,
)
_YEAR_AFTER_CLOCK = re.compile(r",? ((?:19|2\d)\d\d|\d\d(?! ?[^\s,.;)\]]))(?![-/.:]?\d)", re.ASCII)
_CHAIN_GOES_ON = re.compile(r"[-/.:]\d", re.ASCII)
_NEXT_WORD = re.compile(r" [a-z]")


def scan(text: str) -> Iterator[WrittenTime]:
    """Yield from left to right. No two overlap, so a part of a bad date is never read again."""
    position = 0
    while date := _DATE.search(text, position):
        weekday = _WEEKDAY.match(text, date.end())
        position = (weekday or date).end()
        year = _year(date)
        clock = None
        if clock_match := _CLOCK.match(text, position):
            clock, position = _read_clock(text, clock_match)
            late_year = _YEAR_AFTER_CLOCK.match(text, position)
            if late_year and year is None and date["month_name"]:
                year, position = _full_year(late_year[1]), late_year.end()
        elif not weekday and _is_something_else(text, date):
            continue
        name = date["month_name"]
        month = MONTH_NUMBERS[name.lower()] if name else read_number(date["month"])
        yield WrittenTime(date.start(), year, month, read_number(date["day"]), clock)


def _is_something_else(text: str, date: regex.Match[str]) -> bool:
    """Tell a decimal, a piece of a longer number or the verb "may" from a date that stands bare."""
    if date["dotted_pair"]:
        return True
    if date["month_name"] == "may" and not date["year"] and _NEXT_WORD.match(text, date.end()):
        return True
    return not date["day_unit"] and _CHAIN_GOES_ON.match(text, date.end()) is not None


def _year(date: regex.Match[str]) -> int | None:
    written = date["year"]
    if written is None:
        return None
    if not date["era"]:
        return _full_year(written)
    number = read_number(written)
    return _YEAR_BEFORE_ERA[date["era"]] + number if number else _IMPOSSIBLE_YEAR


def _full_year(written: str) -> int:
    number = read_number(written)
    has_two_digits = len(written) == 2 if written.isascii() else 10 <= number < 100
    if has_two_digits:
        return number + (1900 if number >= 80 else 2000)
    return number


def _read_clock(text: str, match: regex.Match[str]) -> tuple[Clock, int]:
    hour = 12 if match["noon"] else read_number(match["hour"])
    minute = 30 if match["half"] else read_number(match["minute"] or "0")
    second = read_number(match["second"] or "0")
    meridiem = match["meridiem"]
    if meridiem and hour <= 12 and not match["noon"]:
        is_afternoon = meridiem[0] in "pP" or meridiem in ("午後", "ごご")
        hour = hour % 12 + (12 if is_afternoon else 0)
    zone = _ZONE.match(text, match.end())
    assert zone is not None  # every part of the pattern is optional
    offset = None if _is_range(match, zone) else _utc_offset_minutes(zone)
    return Clock(hour, minute, second, offset), zone.end()


def _is_range(clock: regex.Match[str], zone: regex.Match[str]) -> bool:
    """In "9:00-11:00" the second half is a later time, not an offset."""
    if clock["iso"] or clock["second"] or not clock["minute"]:
        return False
    looks_like_a_time = zone[0].startswith("-") and ":" in zone[0]
    return looks_like_a_time and int(zone["hours"]) >= read_number(clock["hour"])


def _utc_offset_minutes(zone: regex.Match[str]) -> int | None:
    if zone["sign"]:
        minutes = int(zone["minutes"] or 0)
        offset = int(zone["hours"]) * 60 + minutes
        if minutes < 60 and offset <= _MAX_OFFSET_MINUTES:
            return -offset if zone["sign"] == "-" else offset
    hours = _ZONE_HOURS.get((zone["name"] or "").upper())
    return None if hours is None else hours * 60
