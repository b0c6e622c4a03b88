"""When one server may be asked again."""

import math

from crawlproj.documents.document import Document
from crawlproj.utils import times
from crawlproj.web.fault import NO_VALID_RESPONSE, Fault, FaultKind
from crawlproj.web.statuses import describe_status

LONGEST_WAIT = 600
_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 4.0
_FAILURES_WORTH_RETRYING = 6
# An error status is one strike. No answer counts more: it is surer, and wastes more time.
_STRIKES = {FaultKind.CONNECT: 2, FaultKind.TIMEOUT: 4}
_STRIKES_FOR_DOUBT, _STRIKES_FOR_GIVING_UP = 4, 20
# How long after a failure an unanswered request may hold the others back.
_LONGEST_HOLD = 1.0


class Pace:
    """One server's pauses and run of failures. Times are those of `time.monotonic()`.

    A probe is a second request for a page that worked: it tells broken pages from a broken server.
    """

    def __init__(self) -> None:
        self.crawl_delay = 0.0
        self.paused_until = -math.inf
        self.given_up: Fault | None = None
        self.rate_limited = False
        self._failures = self._strikes = 0
        # A probe was answered, so the next few failures are taken for those of single pages.
        self._excused = False
        self._last_answer = self._last_success = self._last_failure = -math.inf

    @property
    def next_request_at(self) -> float:
        return max(self.paused_until, self._last_answer + self.crawl_delay)

    @property
    def one_at_a_time(self) -> bool:
        return bool(self.crawl_delay or (self._failures and not self._excused))

    @property
    def worth_retrying(self) -> bool:
        return self._failures < _FAILURES_WORTH_RETRYING

    @property
    def in_doubt(self) -> bool:
        """Whether the failures so far call for a probe."""
        return self.seems_down if self.rate_limited else self._strikes >= _STRIKES_FOR_DOUBT

    @property
    def seems_down(self) -> bool:
        """Whether it has failed often enough to be given up, if a probe fails too."""
        return self._strikes >= _STRIKES_FOR_GIVING_UP

    def may_probe_early(self, now: float) -> bool:
        """Whether to probe beside a request that is still out, which may be for a hanging page."""
        if self.crawl_delay or self.rate_limited or self.seems_down:
            return False
        return self.in_doubt or (bool(self._failures) and now >= self._last_failure + _LONGEST_HOLD)

    def excuse(self, now: float | None = None) -> None:
        """A probe was answered."""
        self.succeeded(self._last_answer if now is None else now)
        self._excused = True

    def set_crawl_delay(self, seconds: float) -> None:
        self.crawl_delay = seconds
        if seconds > LONGEST_WAIT:
            self._give_up(f"its Crawl-delay is {seconds / 60:,.0f} minutes")

    def succeeded(self, now: float) -> None:
        self._last_answer = self._last_success = now
        self._failures = self._strikes = 0
        self._excused = self.rate_limited = False

    def failed(
        self,
        now: float,
        reply: Document | None = None,
        fault: Fault | None = None,
        *,
        sent: float = math.inf,
        may_give_up: bool = True,
    ) -> None:
        """The request that went out at `sent` got no answer, or one that says "not now"."""
        kind = fault.kind if fault else FaultKind.OTHER
        self._last_answer = now
        asked = retry_after(reply) if reply else 0
        if asked > LONGEST_WAIT:
            self._give_up(f"it asked for a pause of {asked / 60:,.0f} minutes")
            return
        self.paused_until = max(self.paused_until, now + asked)
        if kind is FaultKind.TIMEOUT and sent < self._last_success:
            return  # the server answered others while this page hung
        if self._failures and sent < self._last_failure:
            return  # requests that were out together count once, however many connections there are
        self._last_failure = now
        self._failures += 1
        self._strikes += _STRIKES.get(kind, 1)
        self.rate_limited = reply is not None and reply.status == 429
        self._excused &= not (self.rate_limited or self.in_doubt)
        if not self._excused:
            pause = _FIRST_PAUSE * 2 ** min(self._failures - 1, _FAILURES_WORTH_RETRYING)
            self.paused_until = max(self.paused_until, now + min(pause, _LONGEST_PAUSE))
        if may_give_up and self.seems_down and not self.given_up:
            last = describe_status(reply.status) if reply else (fault or NO_VALID_RESPONSE).message
            self._give_up(f"it failed {self._failures} times in a row: {last}", kind)

    def _give_up(self, cause: str, after: FaultKind | None = None) -> None:
        self.given_up = Fault(FaultKind.GIVEN_UP, f"the server was left alone: {cause}", after)


def retry_after(reply: Document) -> float:
    value = reply.header("retry-after")
    if value.isascii() and value.isdigit():
        return float(value[:12])
    if until := times.parse_http_date(value):
        # By the server's own clock, which may be wrong.
        return (
            until - (times.parse_http_date(reply.header("date")) or times.now())
        ).total_seconds()
    return 0
