"""Sends a destination's backlog in batches, oldest first."""

import time
from bisect import bisect_left
from dataclasses import dataclass, field

from crawlproj.antenna.notify.backlog import Backlog, Waiting
from crawlproj.antenna.notify.destinations import Destination, recipient_channel
from crawlproj.antenna.notify.errors import Blame, DeliveryError
from crawlproj.antenna.notify.notices import Notice, shortenings
from crawlproj.utils import times

_SECONDS_FOR_EACH_DESTINATION = 120
_LONGEST_WAIT = 30
_MOST_WAITS = 3
_LARGEST_BATCH = 500
# After so many failed runs, an ambiguous answer is examined as if a notice had caused it.
_ATTEMPTS_BEFORE_DOUBT = 2
_REFUSALS_BEFORE_PROBE = 3
MOST_REFUSALS = 3


@dataclass
class Report:
    told: list[Notice] = field(default_factory=list)
    # Why some notices still wait.
    errors: list[str] = field(default_factory=list)
    # Each with the cause.
    dropped: list[tuple[Notice, str]] = field(default_factory=list)


class Delivery:
    """One run's attempt to send one backlog. A batch leaves it as soon as it is accepted."""

    def __init__(self, backlog: Backlog, destination: Destination) -> None:
        self._backlog, self._destination = backlog, destination
        self._queue = backlog.waiting(destination.channel)
        self._deadline = time.monotonic() + _SECONDS_FOR_EACH_DESTINATION
        self._refused: list[tuple[Waiting, DeliveryError]] = []
        self._report = Report()
        self._in_doubt = any(each.attempts >= _ATTEMPTS_BEFORE_DOUBT for each in self._queue)

    def run(self) -> Report:
        channel, report = self._destination.channel, self._report
        if self._queue and (until := self._backlog.paused_until(channel, times.now())):
            report.errors.append(
                f"{self._destination.name}: it asked for a pause until {times.iso(until)}"
            )
        else:
            try:
                self._send_all()
            except DeliveryError as error:
                report.errors.append(str(error))
                if error.retry_after:
                    self._backlog.pause(channel, error.retry_after, times.now())
                elif error.blame is Blame.EITHER:
                    self._queue[0].attempts += 1
                    self._backlog.keep_counts(self._queue[0])
            self._settle_refused()
        report.dropped += [
            (each.notice, "the backlog is full") for each in self._backlog.trim(channel)
        ]
        return report

    def _send_all(self) -> None:
        most = _LARGEST_BATCH
        while self._queue:
            if len(self._refused) == _REFUSALS_BEFORE_PROBE and not self._report.told:
                # It may refuse everything. The newest notice shows whether it does.
                self._send_alone(self._queue[-1])
                self._queue.pop()
                if not self._report.told:
                    return
                continue
            batch = self._next_batch(most)
            if len(batch) == 1:
                if not self._send_alone(batch[0]) and self._report.told:
                    most = _LARGEST_BATCH  # this notice was at fault, and not the batch's size
            elif self._refusal(batch, [each.notice for each in batch]):
                most = len(batch) // 2
                continue
            del self._queue[: len(batch)]

    def _next_batch(self, most: int) -> list[Waiting]:
        notices = [each.notice for each in self._queue[:most]]
        sizes = range(2, len(notices) + 1)
        more = bisect_left(sizes, True, key=lambda n: not self._destination.fits(notices[:n]))
        return self._queue[: 1 + more]

    def _send_alone(self, each: Waiting) -> bool:
        """Whether it was accepted without being shortened."""
        forms = shortenings(each.notice)
        for form in [form for form in forms if self._destination.fits([form])] or forms[-1:]:
            if (error := self._refusal([each], [form])) is None:
                return form is each.notice
            if error.blame is not Blame.MESSAGE:
                break
        assert error
        self._refused.append((each, error))
        return False

    def _refusal(self, batch: list[Waiting], notices: list[Notice]) -> DeliveryError | None:
        """Sends the notices. Returns an error that they may have caused, and raises any other."""
        try:
            recipients = self._send(notices)
        except DeliveryError as error:
            if error.blame is Blame.MESSAGE or (error.blame is Blame.EITHER and self._in_doubt):
                return error
            raise
        for address, reason in recipients.items():
            self._report.errors.append(f"mail to {address}: {reason}")
            for each in batch:
                self._backlog.add(recipient_channel(address), each.notice)
        self._backlog.forget(batch)
        self._report.told += notices
        return None

    def _send(self, notices: list[Notice]) -> dict[str, str]:
        waits = 0
        while time.monotonic() < self._deadline:
            try:
                return self._destination.send(notices)
            except DeliveryError as error:
                waits += 1
                if error.retry_after is None or error.retry_after > _LONGEST_WAIT:
                    raise
                if waits > _MOST_WAITS or time.monotonic() + error.retry_after >= self._deadline:
                    raise
                time.sleep(error.retry_after)
        raise DeliveryError(f"{self._destination.name}: this run's time for it was used up")

    def _settle_refused(self) -> None:
        for each, error in self._refused:
            # A destination that has taken nothing may just be set up wrongly.
            if self._report.told or (each.refusals and error.blame is Blame.MESSAGE):
                each.refusals += 1
            if each.refusals < MOST_REFUSALS:
                self._backlog.keep_counts(each)
                self._report.errors.append(str(error))
            else:
                self._backlog.forget([each])
                self._report.dropped.append((each.notice, str(error)))
