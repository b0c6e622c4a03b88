"""The two spellings of an instant: HTTP dates, and ISO 8601 in UTC."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def iso(instant: datetime) -> str:
    return instant.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def iso_or_none(instant: datetime | None) -> str | None:
    return iso(instant) if instant else None


def parse_http_date(value: str) -> datetime | None:
    try:
        # The e-mail parser knows the US zones but not Japan's.
        instant = parsedate_to_datetime(value.replace("JST", "+0900"))
        return instant.astimezone(UTC) if instant.tzinfo else instant.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
