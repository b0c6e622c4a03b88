"""Find the time that a line of a page states."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from crawlproj.antenna.dates.grammar import Clock, WrittenTime, scan
from crawlproj.antenna.dates.spelling import TimeText, prepare

_EARLIEST_YEAR = 1980
# Japanese listings count the small hours of the next day as 24 to 29.
_LATEST_HOUR = 29
# A server's clock may run fast, and an author far to the east is already in tomorrow.
_TIME_MAY_LEAD_BY = timedelta(hours=1)
_DATE_MAY_LEAD_BY = timedelta(hours=24)
_LONGEST_LEAP_YEAR_GAP = 8
_MIDNIGHT = Clock(0, 0, 0, None)


@dataclass(frozen=True)
class FoundTime:
    instant: datetime
    """In UTC. A date without a time is midnight in the default zone."""
    date_only: bool


def find_time(text: str, now: datetime, zone: ZoneInfo) -> FoundTime | None:
    """Return the leftmost acceptable date in `text`, which may hold tags and entities.

    `now` (aware) rules out the future and supplies a missing year; `zone` supplies a missing zone.
    """
    now = now.astimezone(UTC)
    parted = prepare(text, tags_part_words=True)
    found = _leftmost(parted, now, zone)
    if found or not parted.tags:
        return found
    joined = prepare(text, tags_part_words=False).visible
    return None if joined == parted.visible else _leftmost(TimeText(joined, []), now, zone)


def _leftmost(text: TimeText, now: datetime, zone: ZoneInfo) -> FoundTime | None:
    start, found = _first(text.visible, now, zone)
    for offset, tag in text.tags:
        if offset > start:
            break
        _, found_in_tag = _first(tag, now, zone)
        if found_in_tag:
            return found_in_tag
    return found


def _first(text: str, now: datetime, zone: ZoneInfo) -> tuple[int, FoundTime | None]:
    for written in scan(text):
        if found := _accept(written, now, zone):
            return written.start, found
    return len(text), None


def _accept(written: WrittenTime, now: datetime, zone: ZoneInfo) -> FoundTime | None:
    date_only = written.clock is None
    latest = now + (_DATE_MAY_LEAD_BY if date_only else _TIME_MAY_LEAD_BY)
    if written.year is None:
        years = range(now.year + 1, now.year - _LONGEST_LEAP_YEAR_GAP - 1, -1)
    else:
        years = range(written.year, written.year + 1)
    for year in years:
        instant = _instant(written, year, zone)
        if instant and instant <= latest:
            return FoundTime(instant, date_only)
    return None


def _instant(written: WrittenTime, year: int, zone: tzinfo) -> datetime | None:
    clock = written.clock or _MIDNIGHT
    if year < _EARLIEST_YEAR or clock.hour > _LATEST_HOUR:
        return None
    if clock.utc_offset_minutes is not None:
        zone = timezone(timedelta(minutes=clock.utc_offset_minutes))
    extra_days, hour = divmod(clock.hour, 24)
    try:
        local = datetime(
            year, written.month, written.day, hour, clock.minute, clock.second, tzinfo=zone
        )
        return (local + timedelta(days=extra_days)).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
