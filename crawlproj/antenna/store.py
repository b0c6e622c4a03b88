"""The antenna's state. A run's results are stored together at its end, or not at all."""

import hashlib
import json
import zlib
from collections.abc import Container, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, TypedDict

import platformdirs

from crawlproj.antenna.checking.baseline import Baseline
from crawlproj.antenna.checking.check import Check, Record
from crawlproj.antenna.checking.copies import Copy
from crawlproj.antenna.checking.identity import has_same_rules, is_same_page, predecessor_of
from crawlproj.antenna.checking.identity import keys_of as keys_of
from crawlproj.antenna.checking.unstable import UnstablePlace
from crawlproj.antenna.checking.watch import Watch
from crawlproj.antenna.config.model import Target
from crawlproj.antenna.notify.backlog import Backlog
from crawlproj.antenna.publish.unreported import Unreported
from crawlproj.antenna.remotes.index import RemoteFile, RemoteReading
from crawlproj.run.receipt import Receipt
from crawlproj.utils.state import StateFile, StateFormat
from crawlproj.utils.stored import restore, restore_fields, stored_time
from crawlproj.web.statuses import is_transient_status

FORMAT = StateFormat(
    "antenna",
    [
        """
        CREATE TABLE targets (
            key TEXT PRIMARY KEY, url TEXT NOT NULL, checked REAL NOT NULL,
            record TEXT NOT NULL, result TEXT NOT NULL, baseline BLOB NOT NULL
        );
        CREATE INDEX targets_by_url ON targets (url);
        CREATE TABLE remotes (name TEXT PRIMARY KEY, time TEXT NOT NULL, data BLOB NOT NULL);
        CREATE TABLE hearings (name TEXT PRIMARY KEY, result TEXT NOT NULL);
        CREATE TABLE robots (origin TEXT PRIMARY KEY, fetched REAL NOT NULL, body BLOB NOT NULL);
        CREATE TABLE outbox (id INTEGER PRIMARY KEY, channel TEXT NOT NULL, notice TEXT NOT NULL)
        """,
        # edits: the fields that pipelines changed in the last item, or null if they dropped it.
        # sent: whether the last stored run had it in an item.
        """
        ALTER TABLE targets ADD COLUMN edits TEXT NOT NULL DEFAULT '{}';
        CREATE TABLE unreported (
            key TEXT PRIMARY KEY, diff TEXT NOT NULL, edited_diff TEXT NOT NULL, sent INT NOT NULL
        )
        """,
        # The last good body, apart from its target's row, which every check rewrites.
        "CREATE TABLE copies (key TEXT PRIMARY KEY, data BLOB NOT NULL)",
    ],
)
_STORED_APART = ("target", "record", "remote", "own_remote")
_PLACES = list[tuple[str, UnstablePlace]]
_KEYED_TABLES = ("targets", "copies", "unreported")
_ROBOTS_KEPT = timedelta(days=1)
# A target that is taken out of the configuration and put back keeps its history.
_REMOVED_KEPT = timedelta(days=90)


class _IgnoredFields(TypedDict):
    text: str
    reason: str


class _Edits(TypedDict, total=False):
    """The fields of an item, as `edits_of` converts them."""

    name: str | None
    url: str
    title: str | None
    author: str | None
    comment: str | None
    method: str | None
    status: int | None
    error: str | None
    message: str | None
    last_modified: datetime | None
    evidence: str | None
    source: str | None
    changed: bool | None
    diff: str | None
    checked_at: datetime | None
    ignored: list[_IgnoredFields] | None


def default_state_path(config: Path) -> Path:
    """Not beside the configuration: WDB keeps that inside the published folder."""
    name = hashlib.sha256(bytes(config.resolve())).hexdigest()[:16]
    return platformdirs.user_state_path("crawlproj") / f"antenna-{name}.db"


class AntennaStore:
    """The state file: each target's record and text, remotes, robots.txt files and notices."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self._file = StateFile(path, FORMAT, read_only=read_only)
        self.receipt = Receipt(path)
        self.backlog = Backlog(self._file)
        if not read_only:
            self._last_run: float | None = self._file.row("SELECT max(checked) FROM targets")[0]
            # Stored at once, since this run's receipt will say nothing about the last run.
            self._file.write(
                "UPDATE unreported SET sent = 0"
                if self.receipt.is_outstanding
                else "DELETE FROM unreported WHERE sent"
            )

    @property
    def is_new(self) -> bool:
        return self._file.row("SELECT 1 FROM targets") is None

    def load(self, key: str) -> tuple[Record, Baseline] | None:
        if row := self._file.row("SELECT record, baseline FROM targets WHERE key = ?", key):
            with self._file.decoding():
                return _record(row[0]), _baseline(row[1])
        return None

    def copy(self, key: str) -> Copy | None:
        row = self._file.row("SELECT data FROM copies WHERE key = ?", key)
        with self._file.decoding():
            return Copy.unpacked(row[0]) if row else None

    def keep_copy(self, key: str, copy: Copy | None) -> None:
        if copy is None:
            self._file.stage("DELETE FROM copies WHERE key = ?", key)
        else:
            self._file.stage("REPLACE INTO copies VALUES (?, ?)", key, copy.packed())

    def keep_watch(self, key: str, watch: Watch) -> None:
        """Every check unpacks and rewrites the baseline, so it holds no lines beside a copy."""
        if watch.replaces_copy:
            self.keep_copy(key, watch.copy)
        baseline = watch.baseline
        if baseline.lines and self._file.row("SELECT 1 FROM copies WHERE key = ?", key):
            baseline = replace(baseline, lines=[], keys=[])
        self.keep(key, watch.check, baseline)

    def follow_edits(self, targets: Mapping[str, Target]) -> None:
        """Gives each target that is new by its key the rows from before it was edited."""
        query = (
            "SELECT key, url, key IN (SELECT key FROM copies) FROM targets ORDER BY checked DESC"
        )
        rows = self._file.rows(query)
        stored, without_copy = {row[0] for row in rows}, {row[0] for row in rows if not row[2]}
        unused: dict[str, list[str]] = {}
        for key, url, _ in rows:
            if key not in targets:
                unused.setdefault(url, []).append(key)
        for key, target in targets.items() if unused else ():
            candidates = [] if key in stored else unused.get(target.match_key, [])
            with self._file.decoding():
                earlier = predecessor_of(key, candidates, without_copy)
            if earlier:
                candidates.remove(earlier)
                self._rename(earlier, key)

    def _rename(self, earlier: str, key: str) -> None:
        for table in _KEYED_TABLES:
            self._file.stage(f"UPDATE OR REPLACE {table} SET key = ? WHERE key = ?", key, earlier)
        if (stored := self.load(key)) and not has_same_rules(key, earlier):
            baseline = stored[1] if is_same_page(key, earlier) else Baseline()
            baseline.rules = "edited"
            self._file.stage(
                "UPDATE targets SET baseline = ? WHERE key = ?", _packed(baseline), key
            )
            if not baseline.kind:
                self.keep_copy(key, None)

    def predecessor(self, target: Target, keys_in_use: set[str]) -> Record | None:
        """The record of the same page from before its KEY, SELECT or the like was edited."""
        query = "SELECT key FROM targets WHERE url = ? ORDER BY checked DESC"
        stored = (key for (key,) in self._file.rows(query, target.match_key))
        check = self.last_check(next((key for key in stored if key not in keys_in_use), ""), target)
        return check.record if check else None

    def last_check(self, key: str, target: Target) -> Check | None:
        row = self._file.row("SELECT record, result FROM targets WHERE key = ?", key)
        with self._file.decoding():
            return row and _check(target, *row)

    def keep(self, key: str, check: Check, baseline: Baseline) -> None:
        self._file.stage(
            "REPLACE INTO targets VALUES (?, ?, ?, ?, ?, ?, '{}')",
            *(key, check.target.match_key, check.at.timestamp()),
            *(_dumps(check.record), _result(check), _packed(baseline)),
        )

    def amend(self, key: str, check: Check, edits: Mapping[str, Any] | None) -> None:
        self._file.stage(
            "UPDATE targets SET record = ?, result = ?, edits = ? WHERE key = ?",
            *(_dumps(check.record), _result(check), _dumps(edits), key),
        )

    def edits(self, key: str) -> dict[str, Any] | None:
        """None if the target's last item was dropped."""
        row = self._file.row("SELECT edits FROM targets WHERE key = ?", key)
        with self._file.decoding():
            return restore(_Edits | None, _loads(row[0])) if row else {}

    def answered(self) -> dict[str, bool]:
        """By key: whether the server answered the target's last check, if only with a 404."""
        rows = self._file.rows("SELECT key, result FROM targets")
        with self._file.decoding():
            statuses = {
                key: restore(int | None, json.loads(result)["status"]) for key, result in rows
            }
            return {
                key: status is not None and not is_transient_status(status)
                for key, status in statuses.items()
            }

    def take_unreported(self, key: str) -> Unreported | None:
        row = self._file.row("SELECT diff, edited_diff FROM unreported WHERE key = ?", key)
        if row is None:
            return None
        self._file.stage("DELETE FROM unreported WHERE key = ?", key)
        with self._file.decoding():
            return Unreported(*(restore(str, json.loads(each)) for each in row))

    def keep_unreported(self, key: str, change: Unreported) -> None:
        """It is forgotten once this run's receipt has been confirmed."""
        self._file.stage("REPLACE INTO unreported VALUES (?, ?, ?, 1)", key, *map(_dumps, change))

    def saved_remote(self, name: str) -> RemoteFile | None:
        row = self._file.row("SELECT data, time FROM remotes WHERE name = ?", name)
        with self._file.decoding():
            return row and RemoteFile(row[0], stored_time(row[1]))

    def save_remote(self, name: str, file: RemoteFile) -> None:
        self._file.stage(
            "REPLACE INTO remotes VALUES (?, ?, ?)", name, file.time.isoformat(), file.data
        )

    def keep_remote_reading(self, name: str, hearing: RemoteReading) -> None:
        self._file.stage("REPLACE INTO hearings VALUES (?, ?)", name, _dumps(hearing))

    def remote_readings(self) -> dict[str, RemoteReading]:
        rows = self._file.rows("SELECT name, result FROM hearings")
        with self._file.decoding():
            return {name: restore(RemoteReading, _loads(result)) for name, result in rows}

    def robots_files(self, now: datetime) -> dict[str, bytes]:
        since, until = (now - _ROBOTS_KEPT).timestamp(), now.timestamp()
        query = "SELECT origin, body FROM robots WHERE fetched > ? AND fetched <= ?"
        return dict(self._file.rows(query, since, until))

    def post(self, channel: str, notice: dict[str, Any]) -> None:
        self.backlog.add(channel, notice)

    def undelivered(self, channel: str) -> list[dict[str, Any]]:
        return [each.notice for each in self.backlog.waiting(channel)]

    def delivered(self, channel: str) -> None:
        self._file.write("DELETE FROM outbox WHERE channel = ?", channel)

    def commit(
        self, new_robots_files: dict[str, bytes], now: datetime, keys_in_use: Container[str] = ()
    ) -> None:
        self.receipt.expect()
        with self._file.transaction() as db:
            rows = [(origin, now.timestamp(), body) for origin, body in new_robots_files.items()]
            db.executemany("REPLACE INTO robots VALUES (?, ?, ?)", rows)
            db.execute("DELETE FROM robots WHERE fetched < ?", ((now - _ROBOTS_KEPT).timestamp(),))
            query = "SELECT key FROM targets WHERE checked < ?"
            # Two runs must agree on the date, since one clock may be far ahead.
            date = min(now.timestamp(), self._last_run or now.timestamp())
            old = db.execute(query, (date - _REMOVED_KEPT.total_seconds(),)).fetchall()
            removed = [row for row in old if row[0] not in keys_in_use]
            for table in _KEYED_TABLES:
                db.executemany(f"DELETE FROM {table} WHERE key = ?", removed)

    def close(self) -> None:
        self._file.close()


def _record(stored: str) -> Record:
    return Record(**restore_fields(Record, _loads(stored)))


def _check(target: Target, record: str, result: str) -> Check:
    return Check(target, _record(record), **restore_fields(Check, _loads(result), _STORED_APART))


def _baseline(stored: bytes) -> Baseline:
    values = _loads(zlib.decompress(stored).decode())
    # A list of pairs, since a place is text from a page and may look like a stored time.
    unstable = dict(restore(_PLACES, values.pop("unstable", [])))
    baseline = Baseline(**restore_fields(Baseline, values), unstable=unstable)
    if len(baseline.lines) != len(baseline.keys):
        raise ValueError("a page's lines and their keys differ in number")
    if any(len(place.samples) not in (0, 2) for place in unstable.values()):
        raise ValueError("the samples of a line are not a pair")
    return baseline


def _packed(baseline: Baseline) -> bytes:
    values = vars(baseline) | {"unstable": list(baseline.unstable.items())}
    # Most baselines are small, and setting up zlib's usual tables would cost more than packing.
    packer = zlib.compressobj(1, wbits=11, memLevel=3)
    return packer.compress(_dumps(values).encode()) + packer.flush()


def _result(check: Check) -> str:
    return _dumps({name: each for name, each in vars(check).items() if name not in _STORED_APART})


_dumps = json.JSONEncoder(
    default=lambda each: {"time:": each.isoformat()} if isinstance(each, datetime) else vars(each)
).encode
_loads = json.JSONDecoder(
    object_hook=lambda each: datetime.fromisoformat(each["time:"]) if "time:" in each else each
).decode
