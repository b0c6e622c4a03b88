"""One target's check: which requests to make, and what to keep of their answers."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from crawlproj import __version__
from crawlproj.antenna.checking.baseline import Baseline, credible_header
from crawlproj.antenna.checking.check import Check, Record
from crawlproj.antenna.checking.copies import Copy
from crawlproj.antenna.checking.elsewhere import look_elsewhere
from crawlproj.antenna.checking.fetching import (
    FailedCheckError,
    PageRequest,
    Steps,
    fetch_frames,
    fetch_page,
)
from crawlproj.antenna.checking.timeline import TimeEvidence as TimeEvidence
from crawlproj.antenna.checking.timeline import Timeline
from crawlproj.antenna.checking.unstable import grow_older, note_last
from crawlproj.antenna.config.model import Target
from crawlproj.antenna.content import Content
from crawlproj.antenna.content.model import key_of
from crawlproj.antenna.remotes.index import RemoteReport
from crawlproj.documents.contents import Contents, ReadError
from crawlproj.documents.document import Document
from crawlproj.documents.media import DOCUMENT_TYPES, TEXT_TYPES
from crawlproj.documents.readers import BUILT_IN, Readers, read_with
from crawlproj.web.fault import NO_VALID_RESPONSE, Fault
from crawlproj.web.urls import split_fragment
from crawlproj.web.validators import TRUSTED_ANSWERS

if TYPE_CHECKING:
    from crawlproj.antenna.checking.judging import Judge

# Any other status may be a server's way of refusing HEAD.
_OVERLOADED = (408, 429, 502, 503, 504)


class Watch:
    """Make the request that `method` and `url` name and give the answer, until `method` is None.

    With `reads_apart`, an answer may leave a file in `unread`: give its contents to `read` first.
    """

    def __init__(
        self,
        target: Target,
        record: Record,
        baseline: Baseline,
        hearsay: RemoteReport | None,
        now: datetime,
        zone: ZoneInfo,
        readers: Readers = BUILT_IN,
        render: str = "never",
        *,
        stored: Callable[[], Copy | None] = lambda: None,
        reverts: bool = True,
        reads_apart: bool = False,
    ) -> None:
        self.render = "always" if target.render else render
        self.check = Check(target, record, now, "REMOTE", earlier_failures=record.failures)
        self.baseline = baseline
        self.method: str | None = None
        self.unread: Document | None = None
        # What the state should keep in place of the `stored` copy, if `replaces_copy`.
        self.copy: Copy | None = None
        self.replaces_copy = False
        self._target, self._record, self._load_stored = target, record, stored
        self._readers, self._reads_apart = readers, reads_apart
        self._timeline = Timeline(self.check, baseline, hearsay)
        rules = (target.method[:3], target.key, target.select, target.drop, target.ignore)
        self._rules = key_of(repr((*rules, self.render, readers.describe_added(), __version__)))
        self._zone, self._reverts = zone, reverts if target.reverts is None else target.reverts
        self._is_edited = baseline.rules not in ("", self._rules)
        self._request = PageRequest("GET")
        self._steps = self._run(has_report=hearsay is not None)
        self._advance(None)

    @property
    def url(self) -> str:
        return self._request.url or self._target.request_url

    @property
    def fragment(self) -> str:
        """For a browser, to which it may name the page."""
        return split_fragment(self._request.url or self._target.virtual or self._target.url)[1]

    @property
    def has_page(self) -> bool:
        """Whether the request is for a frame, or is the second one for the page."""
        return not self._request.is_main

    def conditions(self) -> dict[str, bytes]:
        return dict(self._request.conditions)

    def answered(self, reply: Document, now: datetime) -> None:
        if not self.has_page:
            check = self.check
            # A GET that fails as the HEAD did has added nothing.
            is_repeat = check.method == "HEAD" and check.status == reply.status >= 400
            check.method = "HEAD" if is_repeat else self.method
            check.at, check.status = now, reply.status
            self._record.server = reply.header("server") or self._record.server
        self._advance(reply)

    def failed(self, fault: Fault, now: datetime) -> None:
        if not self.has_page:
            self.check.method, self.check.status, self.check.at = self.method, None, now
        self._advance(fault)

    def read(self, contents: Contents | ReadError) -> None:
        self._advance(contents)

    @cached_property
    def _stored(self) -> Copy | None:
        return self._load_stored()

    def _judge(self) -> "Judge":
        # The readers are slow to import, and a run in which nothing changed needs none.
        from crawlproj.antenna.checking.judging import Judge

        return Judge(
            self._timeline,
            self._readers,
            self._zone,
            lambda: self._stored,
            self._reverts,
            self._is_edited,
        )

    def _advance(self, answer: object) -> None:
        self.method = self.unread = None
        try:
            step = self._steps.send(answer)
        except StopIteration:
            return
        if isinstance(step, PageRequest):
            self._request, self.method = step, step.method
        elif self._reads_apart:
            self.unread = step
        else:
            self._advance(_contents_of(step, self._readers))

    def _run(self, *, has_report: bool) -> Steps[None]:
        target, timeline, baseline = self._target, self._timeline, self.baseline
        is_fresh = bool(timeline.report and timeline.report.is_fresh)
        try:
            if target.problem:
                self.check.method = None
                raise FailedCheckError("E", target.problem)
            if target.method == "REMOTE" and not has_report:
                raise FailedCheckError("R", "no remote antenna has this page")
            if target.method == "REMOTE" or (is_fresh and self._may_be_spared()):
                timeline.believe_remote()
            else:
                if self._needs_body() or not (yield from self._head()):
                    yield from self._get()
                baseline.rules, baseline.is_awaited, baseline.replaced = self._rules, False, 0
            timeline.succeed()
        except FailedCheckError as error:
            timeline.fail(error.letter, str(error))
            baseline.is_awaited |= self.check.status in (404, 410) and not timeline.is_known

    def _may_be_spared(self) -> bool:
        """Whether a remote's report may replace our request. It cannot apply a WHEN or a HEADER."""
        target = self._target
        return target.method in ("GET", "HEAD") and not (target.when or target.headers)

    def _needs_body(self) -> bool:
        target = self._target
        rules = (target.key, target.select, target.drop, target.ignore, target.when)
        # After an edit of METHOD, only the stored body can show what changed in between.
        has_copy = bool(self.baseline.kind) and (self._is_edited or self.baseline.frames_hash)
        return any((*rules, has_copy, target.method.startswith("GET"), self.render != "never"))

    def _head(self) -> Steps[bool]:
        """Whether the answer settles the check."""
        reply = yield PageRequest("HEAD")
        if isinstance(reply, Fault):
            if reply == NO_VALID_RESPONSE:
                return False
            raise FailedCheckError.of(reply)
        if reply.status in _OVERLOADED:
            raise FailedCheckError.of(reply)
        if not (reply.succeeded and (header := credible_header(reply, self.check.at))):
            return False
        self._note_response(reply)
        changed = self.baseline.is_awaited or self._timeline.has_header_moved(header)
        self._timeline.by_time(TimeEvidence(header, "header"), changed=changed)
        self.baseline.note_header(reply)
        if changed and self.baseline.kind:  # so that a later GET does not report it again
            self.baseline.forget_copy()
            self.replaces_copy = True
        return True

    def _get(self) -> Steps[None]:
        baseline, check = self.baseline, self.check
        page, forwarded_to, frames, is_identical = yield from fetch_page(
            "", self._conditions_for, is_main=True, is_known=self._is_identical
        )
        grow_older(baseline.unstable)
        is_trusted = baseline.answers_trusted < TRUSTED_ANSWERS
        if is_same := page.status == 304:
            check.status = 200
            baseline.answers_trusted += 1
            if not (baseline.frames_hash and (stored := self._stored)):
                self._confirm()
                return
            page, frames = stored.page, look_elsewhere(stored.page).frames
        self._note_response(page)
        copy = yield from fetch_frames(
            page, frames, lambda: self._stored, check.at, conditional=is_trusted
        )
        is_kept = True
        if self._is_unchanged(copy, is_identical=is_identical):
            self._confirm()
        else:
            copy, content, is_kept = yield from self._judge().judge(copy)
            self._note_content(copy, content)
            if is_kept:
                self._keep(copy, content)
        if is_kept and not is_same:
            # A change in a frame does not show that the frameset's own validator is unreliable.
            baseline.keep_validators(copy.page, check.at, changed=check.changed and not copy.frames)
            baseline.forwarded_to = forwarded_to
        baseline.note_header(copy.page)

    def _is_identical(self, reply: Document, url: str) -> bool:
        """Whether it has the very bytes of the stored page, which led nowhere else."""
        baseline = self.baseline
        return (
            (baseline.rules, baseline.forwarded_to) == (self._rules, url)
            and not (baseline.frames_hash or self._record.frames or reply.is_rendered)
            and Copy(reply).digest == baseline.body_hash
        )

    def _is_unchanged(self, copy: Copy, *, is_identical: bool) -> bool:
        """Whether the copy surely holds no change, so that it need not be read."""
        baseline = self.baseline
        if copy.frames or baseline.rules != self._rules:
            return False
        if not is_identical and copy.digest != (baseline.frames_hash or baseline.body_hash):
            return False
        if self._target.key:
            if not self._judge().has_same_key_line(copy):
                return False
            self.check.matched_line = baseline.key_line
        return True

    def _conditions_for(self, url: str) -> Mapping[str, bytes]:
        # The validators are those of the empty shell, and say nothing of what scripts load.
        if self.render == "always" or (self.render == "auto" and self._record.needs_javascript):
            return {}
        # A 304 from a page that only forwards would hide the changes behind it.
        is_theirs = url == self.baseline.forwarded_to
        return (
            self.baseline.conditions() if is_theirs and self.baseline.rules == self._rules else {}
        )

    def _confirm(self) -> None:
        note_last(self.baseline.unstable, [])
        self._timeline.confirm()

    def _keep(self, copy: Copy, content: Content) -> None:
        baseline = self.baseline
        baseline.keep_copy(content, Copy(copy.page).digest, self.check.at)
        baseline.frames_hash = copy.digest if copy.frames else ""
        # An image or an archive is only ever compared by its hash, so its body is not kept.
        has_text = content.kind != "binary" or copy.page.media_type in DOCUMENT_TYPES - TEXT_TYPES
        self.copy, self.replaces_copy = copy if has_text else None, True

    def _note_response(self, reply: Document) -> None:
        length = reply.header("content-length")
        self.check.content_type = reply.content_type
        self._record.size = len(reply.body) or (int(length) if length.isdecimal() else None)

    def _note_content(self, copy: Copy, content: Content) -> None:
        record = self._record
        record.frames = copy.unread_frames
        record.warning = copy.warning or content.warning
        record.needs_javascript = content.needs_javascript and not copy.page.is_rendered
        record.image_width, record.image_height = content.image_size or (None, None)
        if not self._target.virtual or content.kind == "feed":  # else it is another page's title
            record.title = content.title or record.title
            record.author = content.author or record.author


def _contents_of(document: Document, readers: Readers) -> Contents | ReadError:
    try:
        return read_with(readers.for_document(document), document)
    except ReadError as error:
        return error
