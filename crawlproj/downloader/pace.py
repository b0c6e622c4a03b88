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
# An error status is one strike. No answer at all says more, and costs more.
_STRIKES = {FaultKind.CONNECT: 2, FaultKind.TIMEOUT: 4}
_STRIKES_FOR_DOUBT, _STRIKES_FOR_GIVING_UP = 6, 20


class Pace:
    """Times are those of `time.monotonic()`."""

    def __init__(self) -> None:
        self.crawl_delay = 0.0
        self.paused_until = -math.inf
        self.given_up: Fault | None = None
        self._failures = self._strikes = 0
        # A good page still answered after some of the failures.
        self._excused = False
        self._rate_limited = False
        self._last_answer = -math.inf

    @property
    def next_request_at(self) -> float:
        return max(self.paused_until, self._last_answer + self.crawl_delay)

    @property
    def one_at_a_time(self) -> bool:
        return bool(self.crawl_delay or self._failures)

    @property
    def worth_retrying(self) -> bool:
        return self._failures < _FAILURES_WORTH_RETRYING

    @property
    def in_doubt(self) -> bool:
        """Whether to ask for a page that worked, to tell a failing server from broken pages."""
        return self._strikes >= _STRIKES_FOR_DOUBT and not self._rate_limited

    def excuse(self) -> None:
        self._excused, self._strikes = True, 0

    def set_crawl_delay(self, seconds: float) -> None:
        self.crawl_delay = seconds
        if seconds > LONGEST_WAIT:
            self._give_up(f"its Crawl-delay is {seconds / 60:,.0f} minutes")

    def succeeded(self, now: float) -> None:
        self._last_answer = now
        self._failures = self._strikes = 0
        self._excused = False

    def failed(self, now: float, reply: Document | None = None, fault: Fault | None = None) -> None:
        """The server gave no answer, or one that says "not now"."""
        kind = fault.kind if fault else FaultKind.OTHER
        self._last_answer = now
        self._failures += 1
        self._strikes += _STRIKES.get(kind, 1)
        self._rate_limited = reply is not None and reply.status == 429
        pause = _FIRST_PAUSE * 2 ** min(self._failures - 1, _FAILURES_WORTH_RETRYING)
        pause = min(pause, _FIRST_PAUSE if self._excused else _LONGEST_PAUSE)
        asked = retry_after(reply) if reply else 0
        if asked > LONGEST_WAIT:
            self._give_up(f"it asked for a pause of {asked / 60:,.0f} minutes")
            return
        if self._strikes >= _STRIKES_FOR_GIVING_UP and not self.given_up:
            last = describe_status(reply.status) if reply else (fault or NO_VALID_RESPONSE).message
            self._give_up(f"it failed {self._failures} times in a row: {last}", kind)
        self.paused_until = max(self.paused_until, now + max(pause, asked))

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
