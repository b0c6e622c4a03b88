"""The notices that wait in the state, in one queue for each destination."""

import json
from collections.abc import Container, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, TypedDict

from crawlproj.utils.state import StateFile
from crawlproj.utils.stored import IsoTime, restore

MOST_WAITING = 5000
REMOVED_KEPT = timedelta(days=30)
_LONGEST_PAUSE = timedelta(days=1)
# A row under this prefix and a channel's name holds the time until which it is left alone.
_PAUSE = "pause:"


class _Notice(TypedDict):
    name: str
    url: str
    title: str
    noticed: IsoTime


class _ChangeDetails(TypedDict, total=False):
    date_only: bool
    evidence: str | None
    diff: str


class _ChangeNotice(_Notice, _ChangeDetails):
    last_modified: IsoTime | None


class _FailureNotice(_Notice):
    state: Literal["failing", "recovered"]
    failures: int
    error: str | None
    message: str | None


class _Pause(TypedDict):
    until: IsoTime


@dataclass
class Waiting:
    id: int
    notice: dict[str, Any]
    # Runs that failed with this notice at the head of the queue.
    attempts: int = 0
    # Runs in which it was refused by a destination that is known to take others.
    refusals: int = 0


class Backlog:
    """The `outbox` table. A channel is the name of a destination's queue, and holds no secret."""

    def __init__(self, file: StateFile) -> None:
        self._file = file

    def add(self, channel: str, notice: dict[str, Any]) -> None:
        """It is stored with the run's results or with the next `forget`."""
        self._file.stage("INSERT INTO outbox VALUES (NULL, ?, ?)", channel, json.dumps(notice))

    def waiting(self, channel: str) -> list[Waiting]:
        """Oldest first."""
        query = "SELECT id, notice FROM outbox WHERE channel = ? ORDER BY id"
        kind = _Pause if channel.startswith(_PAUSE) else _FailureNotice | _ChangeNotice
        found = []
        with self._file.decoding():
            for number, stored in self._file.rows(query, channel):
                notice = json.loads(stored)
                counts = restore(tuple[int, int], notice.pop("_counts", [0, 0]))
                found.append(Waiting(number, restore(kind, notice), *counts))
        return found

    def keep_counts(self, each: Waiting) -> None:
        stored = json.dumps(each.notice | {"_counts": [each.attempts, each.refusals]})
        self._file.write("UPDATE outbox SET notice = ? WHERE id = ?", stored, each.id)

    def forget(self, notices: Iterable[Waiting]) -> None:
        with self._file.transaction() as db:
            db.executemany("DELETE FROM outbox WHERE id = ?", [(each.id,) for each in notices])

    def trim(self, channel: str) -> list[Waiting]:
        """Drops and returns the oldest notices of a queue that is too long."""
        self.forget(excess := self.waiting(channel)[:-MOST_WAITING])
        return excess

    def expire(self, in_use: Container[str], now: datetime) -> list[Waiting]:
        """Drops and returns the old notices of destinations that are no longer named."""
        expired = []
        for (channel,) in self._file.rows("SELECT DISTINCT channel FROM outbox"):
            if channel.startswith(_PAUSE):
                if not self.paused_until(channel.removeprefix(_PAUSE), now):
                    self.forget(self.waiting(channel))
            elif channel not in in_use:
                expired += [
                    each
                    for each in self.waiting(channel)
                    if now - datetime.fromisoformat(each.notice["noticed"]) > REMOVED_KEPT
                ]
        self.forget(expired)
        return expired

    def pause(self, channel: str, seconds: float, now: datetime) -> None:
        until = now + timedelta(seconds=min(seconds, _LONGEST_PAUSE.total_seconds()))
        earlier = self.waiting(_PAUSE + channel)
        self.add(_PAUSE + channel, {"until": until.isoformat()})
        self.forget(earlier)

    def paused_until(self, channel: str, now: datetime) -> datetime | None:
        for each in self.waiting(_PAUSE + channel):
            until = datetime.fromisoformat(each.notice["until"])
            # A later time was stored by a clock that was ahead.
            if now < until <= now + _LONGEST_PAUSE:
                return until
        return None
