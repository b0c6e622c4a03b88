"""Lets the antenna's pipelines serve other spiders, whose items have only the public fields."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from crawlproj.antenna.checking.check import Change, Check, Record
from crawlproj.antenna.config.model import Target
from crawlproj.utils import times
from crawlproj.web.urls import credentials


def check_of(item: Mapping[str, Any]) -> Check:
    if isinstance(check := item.get("check"), Check):
        return check
    url = item["url"]
    texts: dict[str, Any] = {name: item.get(name) or "" for name in ("title", "author", "comment")}
    target = Target(
        item.get("name") or url, url, **texts, has_markup=False, private=bool(credentials(url))
    )
    at = _instant(item.get("checked_at")) or times.now()
    record = Record(_instant(item.get("last_modified")), evidence=item.get("evidence"), detected=at)
    if item.get("changed"):
        record.changes.append(Change(at, record.last_modified or at, record.evidence or "content"))
    results: dict[str, Any] = {name: item.get(name) for name in ("error", "message")}
    return Check(
        target,
        record,
        at,
        item.get("method") or "GET",
        item.get("status") or 200,
        **results,
        changed=bool(record.changes),
    )


def _instant(value: datetime | str | None) -> datetime | None:
    if not value:
        return None
    instant = value if isinstance(value, datetime) else datetime.fromisoformat(value)
    return instant if instant.tzinfo else instant.replace(tzinfo=UTC)
