"""Writes a check's result into its record: the time shown, the history and the failures."""

from datetime import datetime, timedelta
from typing import NamedTuple

from crawlproj.antenna.checking.baseline import Baseline, credible_header
from crawlproj.antenna.checking.check import (
    FAR_AHEAD,
    RECENT,
    Change,
    Check,
    Ignored,
    IgnoredChange,
)
from crawlproj.antenna.checking.excerpt import excerpt
from crawlproj.antenna.content import Content
from crawlproj.antenna.remotes.files import FRESH_FOR
from crawlproj.antenna.remotes.index import RemoteReport
from crawlproj.documents.document import Document

# hina.txt has no seconds, so a time that went through it may differ from the same one by this much.
_ROUNDING = timedelta(seconds=59)
_CHANGES_KEPT, _RECENT_CHANGES_KEPT = 20, 100
_IGNORED_KEPT, _IGNORED_PER_REASON, _LONGEST_IGNORED = 5, 20, 300
# A server whose clock was put back by up to this much gives a new file an earlier time.
_SLOW_CLOCK = timedelta(hours=1)


class TimeEvidence(NamedTuple):
    time: datetime
    evidence: str
    date_only: bool = False


class Timeline:
    """The times of one target, as one check finds them: our own, the page's and a remote's."""

    def __init__(self, check: Check, baseline: Baseline, report: RemoteReport | None) -> None:
        self.check, self.baseline, self._record = check, baseline, check.record
        self.was_ahead = self._forget_the_future()
        self.report = report if report and self._is_usable(report) else None

    @property
    def is_known(self) -> bool:
        return self.baseline.known_since is not None

    def believe_remote(self) -> None:
        if (report := self.report) is None:
            return
        held = self._record.last_modified
        changed = self.is_known and (held is None or report.time > self._latest(held) + _ROUNDING)
        self._show(TimeEvidence(report.time, "remote", report.entry.lm_is_fmd), changed=changed)
        report.copy_to(self._record)
        self.baseline.known_since = self.baseline.known_since or self.check.at
        if changed:
            self.note_change([], [])

    def has_moved(self, time: datetime) -> bool:
        held = self._record.last_modified
        return self.is_known and held is not None and time > self._latest(held)

    def has_header_moved(self, header: datetime) -> bool:
        """Headers are compared with headers where possible, since our clock may differ."""
        seen = self.baseline.headers
        if self._record.source or not seen:
            return self.has_moved(header)
        past = [each for each in seen if each <= self.check.at + FAR_AHEAD]
        return header not in seen and (not past or header > max(past) - _SLOW_CLOCK)

    def by_time(self, found: TimeEvidence, *, changed: bool) -> None:
        self.show_own(found, changed=changed)
        if changed:
            self.note_change([], [])

    def by_content(self, stated: list[TimeEvidence], added: list[str], removed: list[str]) -> None:
        """The page's text has changed."""
        record, read_at = self._record, self.baseline.read_at
        held = record.last_modified
        later = [each for each in stated if held is None or each.time > self._latest(held)]
        if record.source and held and read_at and held > read_at and not later:
            # A remote has already reported this change.
            self.show_own(stated[0] if stated else TimeEvidence(held, "content"), changed=False)
        else:
            self.show_own(
                later[0] if later else TimeEvidence(self.check.at, "content"), changed=True
            )
            self.note_change(added, removed)

    def confirm(self) -> None:
        """The page is as we last saw it, whatever a remote has said since."""
        record, baseline = self._record, self.baseline
        if record.source and baseline.kind:
            record.last_modified, record.evidence = baseline.time, baseline.evidence
            record.source, record.shows_first_seen = None, False

    def show_own(self, found_time: TimeEvidence, *, changed: bool) -> None:
        self._show(found_time, changed=changed)
        self._record.source = None
        if self.baseline.time is None or found_time.time >= self.baseline.time:
            self.baseline.time, self.baseline.evidence = found_time.time, found_time.evidence

    def note_change(self, added: list[str], removed: list[str]) -> None:
        record, now = self._record, self.check.at
        noticed = next_instant(record.changes, now)
        change = Change(noticed, record.shown_time or now, record.evidence or "", added, removed)
        changes = [*record.changes, change][-_RECENT_CHANGES_KEPT:]
        recent = sum(now - each.noticed <= RECENT for each in changes)
        # A few at a time, so that one run with a wrong clock cannot empty the history.
        record.changes = changes[-max(recent, _CHANGES_KEPT, len(changes) - 2) :]
        self.check.changed = True

    def note_ignored(self, differences: list[Ignored]) -> None:
        by_reason: dict[str, list[str]] = {}
        for each in differences:
            by_reason.setdefault(each.reason, []).append(each.text)
        kept = []
        for reason, texts in by_reason.items():
            for mark, other in ("-+", "+-"):
                lines = [text[2:] for text in texts if text[0] == mark]
                others = [text[2:] for text in texts if text[0] == other][:_IGNORED_PER_REASON]
                first = [excerpt(x, others, _LONGEST_IGNORED) for x in lines[:_IGNORED_PER_REASON]]
                rest = [f"… (+{len(lines) - len(first):,})"] * (len(lines) > len(first))
                kept += [Ignored(f"{mark} {line}", reason) for line in first + rest]
        self.check.ignored, record = kept, self._record
        if kept:
            earlier = [each for each in record.ignored if each.differences != kept]
            record.ignored = [*earlier, IgnoredChange(self.check.at, kept)][-_IGNORED_KEPT:]

    def succeed(self) -> None:
        record, check = self._record, self.check
        record.failing_since, record.failures = None, 0
        if check.method != "REMOTE":
            record.detected, record.expires = check.at, check.at + FRESH_FOR
            record.authorized = record.authorized_url = record.relayed_method = ""
            record.hops = 0
            self.baseline.known_since = self.baseline.known_since or check.at

    def fail(self, letter: str, message: str) -> None:
        self.believe_remote()  # a stale report is still newer than what we hold
        self.check.error, self.check.message = letter, message
        self._record.failures = self.check.earlier_failures + 1
        self._record.failing_since = self._record.failing_since or self.check.at

    def _forget_the_future(self) -> bool:
        """Times from a clock that was far ahead would make every later change look old."""
        now, found = self.check.at, False
        record_times = ("last_modified", "first_seen", "detected", "failing_since")
        for holder, names in ((self._record, record_times), (self.baseline, ("time",))):
            for name in names:
                if (time := getattr(holder, name)) and time > now + FAR_AHEAD:
                    setattr(holder, name, now)
                    found = True
        return found

    def _is_usable(self, report: RemoteReport) -> bool:
        """A remote may correct a remote, but only a newer report overrules our own check."""
        held, entry = self._record, report.entry
        if held.source or held.last_modified is None:
            return True
        later_look = (entry.last_modified_detected or report.time) > (
            held.detected or held.last_modified
        )
        return later_look and report.time >= held.last_modified - _ROUNDING

    def _latest(self, held: datetime) -> datetime:
        """What a time must pass to be news. Mirrors that take turns must not raise alarms."""
        return max(held + _ROUNDING if self._record.source else held, self.baseline.time or held)

    def _show(self, found_time: TimeEvidence, *, changed: bool) -> None:
        record = self._record
        if found_time.time != record.last_modified:
            record.first_seen = self.check.at
            record.shows_first_seen = changed and found_time.date_only
        record.last_modified, record.evidence, record.date_only = found_time


def next_instant(changes: list[Change], now: datetime) -> datetime:
    """It names the change in the Atom feed, even if two runs share a second."""
    earlier = [each.noticed for each in changes if each.noticed <= now + FAR_AHEAD]
    return max([now, *(each + timedelta(seconds=1) for each in earlier[-1:])])


def stated_times(reply: Document, content: Content, now: datetime) -> list[TimeEvidence]:
    """A feed's own dates, or else the header's time and then the one in the text."""
    header, in_body = credible_header(reply, now), content.stated_time
    is_feed = content.kind == "feed"
    found = [TimeEvidence(header, "header")] if header else []
    if in_body:
        found_time = TimeEvidence(in_body.instant, "feed" if is_feed else "text", in_body.date_only)
        found = [found_time] if is_feed else [*found, found_time]
    return found
