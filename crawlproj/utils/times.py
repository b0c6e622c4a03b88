"""HTTP dates, ISO 8601 in UTC, intervals, and the English names of the months."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache

# The names in `calendar` and `strftime` follow the process's locale.
MONTH_NAMES = (
    "January February March April May June July August September October November December"
).split()
MONTH_NUMBERS = {"sept": 9} | {
    spelling.lower(): number
    for number, name in enumerate(MONTH_NAMES, 1)
    for spelling in (name, name[:3])
}
# A pattern for any lower-case word that starts like a month, which covers many other languages.
MONTH_LIKE = f"(?:{'|'.join(name[:3].lower() for name in MONTH_NAMES)})[a-z]{{0,6}}"

_JAPAN = re.compile(r"(?<=\d) ?JST\b(?:-9|\+0?9(?::?00)?)?", re.IGNORECASE)
_OFFSET = re.compile(r"(?<=:\d\d) ?(?:GMT|UTC?)? ?([-+])(\d\d?)(?::?(\d\d))?\b", re.IGNORECASE)
_UNITS = {"d": timedelta(days=1), "h": timedelta(hours=1), "m": timedelta(minutes=1)}
_INTERVAL = re.compile(r"([0-9]{1,7}) ?([dhm])")
_LONGEST_INTERVAL = timedelta(days=366)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def iso(instant: datetime) -> str:
    return instant.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def iso_or_none(instant: datetime | None) -> str | None:
    return iso(instant) if instant else None


@lru_cache(maxsize=256)  # one answer's header is read in several places
def parse_http_date(value: str) -> datetime | None:
    # The e-mail parser takes a zone that it cannot read for UTC: JST, +09:00 and GMT+9.
    value = _JAPAN.sub(" +0900", " ".join(value.split()))
    value = _OFFSET.sub(lambda zone: f" {zone[1]}{zone[2]:0>2}{zone[3] or '00'}", value)
    try:
        instant = parsedate_to_datetime(value)
        return instant.astimezone(UTC) if instant.tzinfo else instant.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def parse_interval(text: str) -> timedelta:
    """Reads `30m`, `6h` or `1d`, also in capitals or full-width letters. Raises ValueError."""
    found = _INTERVAL.fullmatch(unicodedata.normalize("NFKC", text).strip().lower())
    if not found:
        raise ValueError(f"{text!r} is not an interval; write it as in 30m, 6h or 1d")
    interval = int(found[1]) * _UNITS[found[2]]
    if not timedelta() < interval <= _LONGEST_INTERVAL:
        raise ValueError(f"{text!r} is not between 1m and {format_interval(_LONGEST_INTERVAL)}")
    return interval


def format_interval(interval: timedelta) -> str:
    """In the largest unit that holds it exactly."""
    unit = next((unit for unit, length in _UNITS.items() if not interval % length), "m")
    return f"{interval // _UNITS[unit]}{unit}"
