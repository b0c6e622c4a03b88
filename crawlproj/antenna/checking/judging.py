"""Decides what a fetched copy means, beside the last good one."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.baseline import shown
from crawlproj.antenna.checking.check import Ignored
from crawlproj.antenna.checking.comparison import (
    Difference,
    as_ignored,
    compare,
    compare_twice,
    set_aside_between,
    with_wrong_moves,
)
from crawlproj.antenna.checking.condition import UndecidedError, is_met
from crawlproj.antenna.checking.copies import Copy
from crawlproj.antenna.checking.fetching import FailedCheckError, Steps, fetch_frames, fetch_page
from crawlproj.antenna.checking.keys import BadPatternError, KeyMatch, search_key
from crawlproj.antenna.checking.lines import Line, lines_in
from crawlproj.antenna.checking.reading import read_copy
from crawlproj.antenna.checking.replacement import has_vanished, is_intact, is_replacement
from crawlproj.antenna.checking.stored_lines import as_read_now, unread_lines
from crawlproj.antenna.checking.timeline import TimeEvidence, Timeline, stated_times
from crawlproj.antenna.checking.unstable import note_last
from crawlproj.antenna.content import Content, ContentError
from crawlproj.antenna.content.model import NoMatchError, Reason
from crawlproj.documents.readers import Readers

# Another page in the page's place fails this many checks, enough for a failure notice.
# After that it is accepted as the page.
_DOUBTED_CHECKS = 4
_REPLACED = "a busy, maintenance or challenge page in place of the page"
_LONGEST_KEY_LINE = 500
_ANOTHER_YEAR = timedelta(days=180)


@dataclass
class Judge:
    """Compares one target's copies. Both sides are read by today's rules."""

    timeline: Timeline
    readers: Readers
    zone: ZoneInfo
    stored: Callable[[], Copy | None]
    reverts: bool
    # The target's settings, or our version, are not those of the last check.
    is_edited: bool

    def __post_init__(self) -> None:
        self._check, self._baseline = self.timeline.check, self.timeline.baseline
        self._target = self._check.target

    def judge(self, copy: Copy) -> Steps[tuple[Copy, Content, bool]]:
        """The copy that counts, its content, and whether the next check compares with it."""
        try:
            new = yield from self._read(copy)
        except ContentError as error:
            # If the site is down, report that and not the SELECT that finds nothing.
            is_replaced = yield from self._is_replaced(copy, None, None)
            if isinstance(error, NoMatchError) and not is_replaced:
                yield from self._tell_lost_selection(copy)
            raise FailedCheckError("E", _REPLACED if is_replaced else str(error)) from error
        old = yield from self._read_old(copy, new)
        match = self._search(copy)
        if not match and (yield from self._is_replaced(copy, old, new)):
            self._baseline.replaced += 1
            if self._baseline.replaced <= _DOUBTED_CHECKS or self._target.key:
                raise FailedCheckError("E", _REPLACED)
        self._baseline.replaced = 0
        if self._target.key and not match:
            raise FailedCheckError("D", "the KEY matches no line that holds a time")
        difference = self._compare(old, new) if old else Difference()
        if old and difference.is_news and not match and new.kind != "feed":
            copy, new, difference = yield from self._ask_again(old, copy, new, difference)
        note_last(self._baseline.unstable, difference.noise_added)
        ignored = self._ignored(old, new, difference) if old else []
        is_revert = self._is_revert(new, difference) and not match
        if match:
            self._by_key(match, copy, old, difference)
        elif old is None:
            self._by_first_copy(copy, new)
        elif difference.is_news and not is_revert:
            stated = stated_times(copy.page, new, self._check.at)
            self.timeline.by_content(stated, *_shown(difference))
        else:
            self.timeline.confirm()
        if not self._check.changed and (match or is_revert):
            reason = Reason.NOT_THE_TIME if match else Reason.REVERT
            ignored += as_ignored(difference.removed, difference.added, reason)
        self.timeline.note_ignored(ignored)
        self._apply_condition(difference if old else Difference(lines_in(new)), new)
        # What looked like noise may be an edit. The old copy stays, so that the edit is reported
        # once it no longer varies.
        is_kept = difference.is_news or not difference.has_noise or self.stored() is None
        return copy, new, is_kept or bool(match)

    def has_same_key_line(self, copy: Copy) -> bool:
        """For an identical body: whether its KEY, which sees the headers too, settles the check."""
        match, record = self._search(copy), self._check.record
        return bool(
            match
            and _key_line(match) == self._baseline.key_line
            and match.time.instant == self._baseline.time == record.last_modified
            and not record.source
        )

    def _ignored(self, old: Content, new: Content, difference: Difference) -> list[Ignored]:
        told = {f"- {line.text}" for line in difference.removed}
        told |= {f"+ {line.text}" for line in difference.added}
        found = [each for each in set_aside_between(old, new) if each.text not in told]
        if old is not new and self.stored() is None:
            unread = unread_lines(self._baseline, new, difference.added)
            found += as_ignored([], unread, Reason.UNREAD)
        return found + difference.ignored()

    def _tell_lost_selection(self, copy: Copy) -> Steps[None]:
        """If the page is still there without the selected part, that is a change, once."""
        baseline, stored = self._baseline, self.stored()
        if not (stored and baseline.body_hash) or self.is_edited or self._target.key:
            return
        with suppress(ContentError):
            lost = lines_in((yield from self._read(stored, baseline.read_at)))
            old = yield from self._read(stored, baseline.read_at, whole=True)
            if not lost or not is_intact(old, (yield from self._read(copy, whole=True))):
                return
            with suppress(FailedCheckError, ContentError):
                yield from self._read((yield from self._fetch_again(copy)))
                return  # it is missing from one answer only
            gone = Difference(removed=lost)
            self.timeline.by_content([], *_shown(gone))
            self._apply_condition(gone, Content(old.kind, [], []))
            baseline.lose_selection()

    def _read(
        self, copy: Copy, at: datetime | None = None, *, whole: bool = False
    ) -> Steps[Content]:
        target = replace(self._target, select="", drop="", ignore="") if whole else self._target
        return read_copy(copy, target, self.readers, at or self._check.at, self.zone)

    def _read_old(self, copy: Copy, new: Content) -> Steps[Content | None]:
        baseline = self._baseline
        if not baseline.kind:
            return None
        stored = self.stored()
        if stored is None:
            if hashlib.sha256(copy.page.body).hexdigest() == baseline.body_hash:
                return new
            return as_read_now(baseline, copy, new, is_selected=bool(self._target.select))
        if not baseline.body_hash:  # the loss of the selected part was already reported
            return Content(baseline.kind, [], [])
        if self.is_edited and stored.page.is_rendered != copy.page.is_rendered:
            return None  # a rendered copy cannot be compared with an unrendered one
        if stored.digest == copy.digest:
            return new
        try:
            return (yield from self._read(stored, baseline.read_at))
        except ContentError:  # a new SELECT picks something that was not there
            return Content(baseline.kind, [], [])

    def _is_replaced(self, copy: Copy, old: Content | None, new: Content | None) -> Steps[bool]:
        if old and new and (old is new or not has_vanished(old, new)):
            return False
        target, stored = self._target, self.stored()
        if target.select or target.drop or new is None:
            try:
                new = yield from self._read(copy, whole=True)
                old = (yield from self._read(stored, whole=True)) if stored else None
            except ContentError:
                return False
        if old and not stored:  # the lines of an earlier version of ours, with no frame or title
            old = Content(old.kind, self._baseline.lines, self._baseline.keys)
            old.title, old.set_aside = self._check.record.title, []
        if old is None and not copy.page.body.strip():
            return False  # an empty file that is to be filled
        return is_replacement(old, new)

    def _compare(self, old: Content, new: Content) -> Difference:
        if old.kind == new.kind == "feed":
            return Difference(_described(self._baseline.new_entries(new, old), old, new))
        return with_wrong_moves(compare(old, new, self._baseline.unstable), old, new, new)

    def _fetch_again(self, copy: Copy) -> Steps[Copy]:
        page, _, frames, _ = yield from fetch_page("", lambda _: {}, is_main=False)
        return (
            yield from fetch_frames(page, frames, lambda: copy, self._check.at, conditional=False)
        )

    def _ask_again(
        self, old: Content, copy: Copy, new: Content, difference: Difference
    ) -> Steps[tuple[Copy, Content, Difference]]:
        """If this fails, the difference counts."""
        if new.kind == "binary":  # two requests cannot show which part of it is noise
            return copy, new, difference
        with suppress(FailedCheckError, ContentError):
            again = yield from self._fetch_again(copy)
            second = new if again.digest == copy.digest else (yield from self._read(again))
            if second.kind == new.kind and not is_replacement(new, second):
                difference, is_second = compare_twice(old, new, second, self._baseline.unstable)
                difference = with_wrong_moves(difference, old, new, second)
                return (again, second, difference) if is_second else (copy, new, difference)
        return copy, new, difference

    def _is_revert(self, new: Content, difference: Difference) -> bool:
        if self.reverts or not difference.is_news or new.kind == "feed":
            return False
        # A revert shows only in a digest that was made by the same rules and is not the last one.
        is_told_apart = not self.is_edited and self._baseline.is_news(new, reverts=True)
        return is_told_apart and not self._baseline.is_news(new, reverts=False)

    def _by_first_copy(self, copy: Copy, new: Content) -> None:
        timeline, header = self.timeline, copy.page.last_modified
        stated = stated_times(copy.page, new, self._check.at)
        if self._baseline.is_awaited:
            timeline.by_content(stated, shown(lines_in(new), []), [])
        elif header and self._baseline.headers:
            if (changed := timeline.has_header_moved(header)) or stated:
                found = stated[0] if stated else TimeEvidence(self._check.at, "content")
                timeline.by_time(found, changed=changed)
        elif stated:
            timeline.by_time(stated[0], changed=timeline.has_moved(stated[0].time))

    def _search(self, copy: Copy, at: datetime | None = None) -> KeyMatch | None:
        for document in copy.documents if self._target.key else ():
            headers = [(name.title(), x) for name, each in document.headers.items() for x in each]
            try:
                now = at or self._check.at
                if match := search_key(self._target.key, headers, document.text, now, self.zone):
                    return match
            except BadPatternError as error:
                raise FailedCheckError("D", str(error)) from error
        return None

    def _by_key(
        self, match: KeyMatch, copy: Copy, old: Content | None, difference: Difference
    ) -> None:
        """The page's own word for its time decides: it has changed if that moved forward."""
        timeline, baseline, line = self.timeline, self._baseline, _key_line(match)
        found = TimeEvidence(match.time.instant, "text", match.time.date_only)
        changed = timeline.has_moved(found.time)
        if (self.is_edited or timeline.was_ahead) and not self._check.record.source:
            # The stored time came from an earlier KEY or from a wrong clock, so it proves nothing.
            stored, header = self.stored(), copy.page.last_modified
            if earlier := stored and self._search(stored):
                changed = found.time > earlier.time.instant
            elif old:
                changed = difference.is_news
            elif header and baseline.headers:
                changed = timeline.has_header_moved(header)
            baseline.time = None
        elif (
            line == baseline.key_line and found.time - (baseline.time or found.time) > _ANOTHER_YEAR
        ):
            changed = False  # a date without a year, read by a clock that is ahead
        self._check.matched_line = baseline.key_line = line
        timeline.show_own(found, changed=changed or baseline.is_awaited)
        if changed or baseline.is_awaited:
            timeline.note_change(*_shown(difference))

    def _apply_condition(self, difference: Difference, new: Content) -> None:
        if self._check.changed and (when := self._target.when):
            try:
                added = [line.text for line in difference.told()[0]]
                self._check.meets_condition = is_met(when, added, new.amounts)
            except UndecidedError as error:
                self._check.message = str(error)


def _key_line(match: KeyMatch) -> str:
    return match.line.strip()[:_LONGEST_KEY_LINE]


def _described(entries: list[Line], old: Content, new: Content) -> list[Line]:
    """Under a title that was there before, the description is what is new."""
    titles, known = set(old.lines), set(zip(old.lines, old.summaries, strict=False))
    return [
        line._replace(text=f"{line.text}: {summary}")
        if line.text in titles
        and (summary := new.summaries[line.number])
        and (line.text, summary) not in known
        else line
        for line in entries
    ]


def _shown(difference: Difference) -> tuple[list[str], list[str]]:
    added, removed = difference.told()
    return shown(added, removed), shown(removed, added)
