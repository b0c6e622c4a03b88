"""One run over a configuration: the remotes' reports, the state, and each host's queue."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from crawlproj.antenna.checking.baseline import Baseline
from crawlproj.antenna.checking.check import Check, Record
from crawlproj.antenna.checking.watch import Watch
from crawlproj.antenna.config.model import Remote, Target
from crawlproj.antenna.config.sources import read_config
from crawlproj.antenna.formats.exchange import BadExchangeFileError
from crawlproj.antenna.intervals import is_due
from crawlproj.antenna.publish.item_store import ItemStore
from crawlproj.antenna.publish.unreported import Unreported
from crawlproj.antenna.remotes.index import (
    RemoteFile,
    RemoteIndex,
    RemoteReading,
    local_path,
    read_local,
)
from crawlproj.antenna.remotes.inheritance import find_own_remote, inherited_records
from crawlproj.antenna.store import AntennaStore, default_state_path
from crawlproj.documents.readers import BUILT_IN, Readers
from crawlproj.options.antenna import AntennaOptions
from crawlproj.run.outcome import Outcome
from crawlproj.utils.errors import InputError
from crawlproj.utils.text import counted
from crawlproj.web.urls import normalize


class AntennaRun:
    """Hands out each host's pages to check, and stores and counts the results."""

    def __init__(
        self,
        options: AntennaOptions,
        outcome: Outcome,
        readers: Readers = BUILT_IN,
        *,
        reads_apart: bool = False,
    ) -> None:
        self._readers, self._reads_apart = readers, reads_apart
        if options.config is None:
            raise InputError("antenna needs its pages: -a config=urls.txt (ANTENNA_CONFIG)")
        self.config = config = read_config(options.config)
        self.checked = self.changed = self.skipped = self.not_due = 0
        self._path, self._options, self._outcome = options.config, options, outcome
        published = options.output_dir / "hina.di"
        self._own = find_own_remote(config, self._path, published, options.url)
        self.own_url = options.url or (self._own.url if self._own else "")
        self.remotes = [remote for remote in config.remotes if remote is not self._own]
        self._reports = RemoteIndex(config, self.own_url)
        self.store = AntennaStore(_state_path(options, self._path))
        self.items = ItemStore(self.store, config, self.own_url, self._own)
        self.store.follow_edits({self.items.key_of(each): each for each in config.targets})
        self.waiting = self._queues()
        own_files = [self._own and local_path(self._own, self._path), published]
        self._is_first = self.store.is_new
        self._inherited = (
            inherited_records([path for path in own_files if path]) if self._is_first else {}
        )

    def source_of(self, remote: Remote) -> str | RemoteFile | BadExchangeFileError:
        """The URL to fetch or, for a local file, its contents or the error."""
        if remote.problem:
            return BadExchangeFileError(remote.problem)
        try:
            path = local_path(remote, self._path)
            return read_local(path) if path else remote.virtual or remote.url
        except BadExchangeFileError as error:
            return error

    def read_remote(
        self, remote: Remote, file: RemoteFile | BadExchangeFileError, now: datetime
    ) -> None:
        try:
            if isinstance(file, BadExchangeFileError):
                raise file
            self._reports.add(remote, entries := file.entries(remote), now)
        except BadExchangeFileError as error:
            self.store.keep_remote_reading(remote.name, RemoteReading(now, problem=str(error)))
            saved = self.store.saved_remote(remote.name) if remote.save_as else None
            if saved:
                self._reports.add(remote, saved.entries(remote), now)
            consequence = "its saved copy used" if saved else "left out"
            self._outcome.problems.add(
                f"remote unread, and {consequence}", f"{remote.name} ({error})"
            )
        else:
            self.store.keep_remote_reading(remote.name, RemoteReading(now, len(entries)))
            if remote.save_as:
                self.store.save_remote(remote.name, file)

    def next_watches(self, host: str, now: datetime) -> Iterator[Watch]:
        """The host's next pages, up to and including the first that needs a request."""
        queue = self.waiting[host]
        while queue:
            target = queue.popleft()
            if not self._is_due(target, now):
                self.not_due += 1
                continue
            watch = Watch(
                target,
                *self._load(target),
                self._reports.report_for(target.url),
                now,
                self._options.timezone,
                self._readers,
                self._options.render,
                stored=partial(self.store.copy, self.items.key_of(target)),
                reverts=self._options.reverts,
                reads_apart=self._reads_apart,
            )
            yield watch
            if watch.method:
                return

    def take_unreported(self, check: Check) -> Unreported | None:
        """What the page's item must repeat. Call this before `finish_check`."""
        unreported = self.store.take_unreported(self.items.key_of(check.target))
        self.changed += unreported is not None and not check.changed
        return unreported

    def finish_check(self, watch: Watch) -> Check:
        check = watch.check
        self.items.link_remotes(check)
        self.store.keep_watch(self.items.key_of(check.target), watch)
        self.checked += 1
        self.changed += check.changed
        label = _label(check.target)
        if check.message:
            self._outcome.problems.add(check.message, label)
        elif frames := check.record.frames:
            self._outcome.problems.add("made of frames", f"{label}: watch {' or '.join(frames)}")
        elif check.record.needs_javascript:
            self._outcome.problems.add("seemingly empty without JavaScript", label)
        elif check.record.warning:
            self._outcome.problems.add(check.record.warning, label)
        elif check.method == "REMOTE":
            self._outcome.skipped.add("known from a remote antenna", label)
        return check

    def skip(self, target: Target, reason: str, now: datetime) -> None:
        """Leaves the page's state as it is."""
        if record := self._inherited.get(target.match_key):  # only a first run can take it
            check = Check(target, record, now, is_pending=True)
            self.store.keep(self.items.key_of(target), check, Baseline())
        self.skipped += 1
        self._outcome.skipped.add(reason, _label(target))

    def summarize(self) -> None:
        news = (
            "the next run will tell what changed" if self._is_first else f"{self.changed:,} changed"
        )
        self._outcome.done.append(f"Checked {counted(self.checked, 'page')}; {news}.")
        if self.not_due:
            self._outcome.done.append(
                f"Passed over {counted(self.not_due, 'page')} not yet due; "
                "-a check_all=true checks every page."
            )
        if self._inherited:
            listed = {target.match_key for target in self.config.targets}
            taken = len(listed & self._inherited.keys())
            others = len(self._inherited) - taken
            self._outcome.done.append(
                f"Took over {counted(taken, 'time')} from the earlier hina.di"
                + (f", and left {others:,} for URLs that are not watched." if others else ".")
            )

    def _is_due(self, target: Target, now: datetime) -> bool:
        """Asked at the page's turn, which in a long run comes well after the start."""
        interval = target.every or self._options.every
        if interval is None or self._options.check_all:
            return True
        last = self.store.last_check(self.items.key_of(target), target)
        return last is None or last.is_pending or is_due(last.at, interval, now)

    def _queues(self) -> dict[str, deque[Target]]:
        """By host. Pages that answered last time go first, then new ones, then the others."""
        answered, ranks = self.store.answered(), {True: 0, None: 1, False: 2}
        queues: dict[str, deque[Target]] = {}
        for target in sorted(
            self.config.targets, key=lambda each: ranks[answered.get(self.items.key_of(each))]
        ):
            queues.setdefault(host_of(target), deque()).append(target)
        return queues

    def _load(self, target: Target) -> tuple[Record, Baseline]:
        if stored := self.store.load(key := self.items.key_of(target)):
            baseline = stored[1]
            # An earlier state knows of a 404 only by its last result.
            if not baseline.known_since and (last := self.store.last_check(key, target)):
                baseline.is_awaited |= last.error == "N"
            return stored
        inherited = self._inherited.get(target.match_key)
        return replace(inherited or Record(), changes=[], ignored=[]), Baseline()


def host_of(target: Target) -> str:
    return "" if target.problem else urlsplit(normalize(target.request_url)).netloc


def _label(target: Target) -> str:
    url = target.public_url
    return url if target.name in (url, target.url) else f"{target.name} ({url})"


def _state_path(options: AntennaOptions, config: Path) -> Path:
    path = options.state or default_state_path(config)
    if options.state and path.resolve().is_relative_to(options.output_dir.resolve()):
        raise InputError(
            f"{options.label('state')}: keep it out of {options.output_dir}, which is published"
        )
    return path
