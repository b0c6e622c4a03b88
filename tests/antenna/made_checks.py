"""Checks for the tests of the page, the feed and the notices."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.check import Change, Check, Record
from crawlproj.antenna.config.model import Target

TOKYO = ZoneInfo("Asia/Tokyo")
# Friday, 08:00 in Tokyo.
NOW = datetime(2024, 5, 16, 23, tzinfo=UTC)


def made(name, hours=None, *, added=(), removed=(), target=None, record=None, **check):
    """A page that was last changed so many hours ago."""
    time = None if hours is None else NOW - timedelta(hours=hours)
    changes = [Change(time, time, "content", [*added], [*removed])] if added or removed else []
    known = {"last_modified": time, "evidence": "content", "changes": changes, **(record or {})}
    watched = Target(name, **{"url": f"https://example.com/{name}", **(target or {})})
    return Check(watched, Record(**known), NOW, **check)
