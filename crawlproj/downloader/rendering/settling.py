"""Decides when a page's scripts have finished its content."""

import re
from collections import Counter
from typing import NamedTuple

# Timers are waited for if they are due this soon after the last progress.
_TIMER_WAIT, _TIMER_WAIT_WHILE_UNFILLED = 2.1, 6.0
_QUIET_POLLS = 2
# A carousel or a ticker changes the text for ever, without adding to it.
_MOST_REWRITES = 3
_MOST_REQUESTS_FOR_A_PATH = 20
_CACHE_BUSTER = re.compile(r"\d{9,}|0\.\d+")


class PageState(NamedTuple):
    """The page at one moment. Times are seconds on the page's own clock."""

    is_loaded: bool
    now: float
    next_timer: float | None
    text_length: int
    text_hash: int


class Settling:
    """Watches one page for progress, which is new text or the answer to a new request.

    A ticking clock and repeated polling are not progress. A timer counts by when it is due and not
    by when it runs, so a busy machine gives the same result.
    """

    def __init__(self) -> None:
        self.awaited_requests = 0
        self._texts: set[int] = set()
        self._longest = self._rewrites = self._quiet_polls = 0
        self._progress_at = 0.0
        self._was_answered = False
        self._requests: Counter[str] = Counter()
        self._paths: Counter[str] = Counter()

    def request_began(self, url: str, body: bytes, *, is_data: bool) -> bool:
        """Whether the page is to wait for it. If so, call `request_ended`."""
        key = _CACHE_BUSTER.sub("", f"{url} {body.decode('latin-1')}")
        path = url.partition("?")[0]
        self._requests[key] += 1
        self._paths[path] += 1
        # The second time may be a retry, or the redirect that sets a cookie.
        is_polling = self._requests[key] > 2 or self._paths[path] > _MOST_REQUESTS_FOR_A_PATH
        is_awaited = not (is_data and is_polling)
        self.awaited_requests += is_awaited
        return is_awaited

    def request_ended(self) -> None:
        self.awaited_requests -= 1
        self._was_answered = True

    def note(self, state: PageState) -> None:
        has_grown, is_new = state.text_length > self._longest, state.text_hash not in self._texts
        self._texts.add(state.text_hash)
        if has_grown:
            self._longest = state.text_length
            self._paths.clear()
        else:
            self._rewrites += is_new
        is_rewritten = is_new and self._rewrites <= _MOST_REWRITES
        is_busy = self.awaited_requests or self._was_answered or not state.is_loaded
        if has_grown or is_rewritten or is_busy:
            self._progress_at, self._quiet_polls, self._was_answered = state.now, 0, False
        else:
            self._quiet_polls += 1

    def is_settled(
        self, state: PageState, *, is_unfilled: bool = False, is_polling: bool = False
    ) -> bool:
        if self._quiet_polls < _QUIET_POLLS or self.awaited_requests or self._was_answered:
            return False
        until = self._progress_at + (_TIMER_WAIT_WHILE_UNFILLED if is_unfilled else _TIMER_WAIT)
        if is_unfilled and is_polling and state.now < until:
            return False
        # A worker or a database gives no sign that it is at work.
        if is_unfilled and state.now < self._progress_at + 1:
            return False
        return state.next_timer is None or state.next_timer > until
