"""Finds the modification time that a page states."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from crawlproj.antenna.dates.finding import FoundTime, find_time

_LABEL = re.compile(
    r"last[ _-]?(?:updated?|modified|edited|changed?|revised)|\b(?:updated|modified)(?: on| at|:)"
    r"|^updated\b|最終更新|最終変更|更新日|更新[:：]"
)
_LABEL_AFTER_DATE = re.compile(r"[\d日)）] ?更新[)）\]】]?$")
_HINT = re.compile("last|updated|modified|更新|最終")
_FUTURE = re.compile("next update|will be updated|次回|予定")
_REACH = 60
_MOST_LABELS = 20


def stated_time(
    metadata: list[str], lines: list[str], now: datetime, zone: ZoneInfo
) -> FoundTime | None:
    """The latest of them: a page of entries labels each, and metadata is often left stale."""
    texts = [value[:_REACH] for value in metadata[:_MOST_LABELS]] + _labelled(lines)
    found = filter(None, (find_time(text, now, zone) for text in texts))
    return max(found, key=lambda time: time.instant, default=None)


def _labelled(lines: list[str]) -> list[str]:
    texts: list[str] = []
    for index, line in enumerate(lines):
        lowered = line.lower()
        if not _HINT.search(lowered) or _FUTURE.search(lowered):
            continue
        if label := _LABEL.search(lowered):
            after = line[label.end() : label.end() + _REACH]
            following = "".join(lines[index + 1 : index + 2])[:_REACH]
            texts.append(after if after.strip(" :：日時") else following)
        elif _LABEL_AFTER_DATE.search(line[-_REACH:]):
            texts.append(line[-_REACH:])
        if len(texts) == _MOST_LABELS:
            break
    return texts
