"""Users' regular expressions, which run on text from the network and so need a time limit."""

import math
import re
import time

import regex

TIME_LIMIT = 1.0

_MAX_REPETITIONS = 1_000_000
_COUNTED_REPEAT = re.compile(r"(\)\s*)?\{(\d{1,12})(?:,\d*)?\}", re.ASCII)


class SlowPatternError(Exception):
    pass


def compile_pattern(source: str, flags: int = 0) -> regex.Pattern[str]:
    """Raises ValueError with the cause, in one line."""
    if repetitions(source) > _MAX_REPETITIONS:
        raise ValueError("the repeat counts are too large")
    try:
        return regex.compile(source, flags)
    # Some malformed patterns get past regex.error, as one of these built-in errors.
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise ValueError(" ".join(str(error).split())) from error


def repetitions(source: str) -> int:
    """Compiling unrolls counted repeats, and no time limit covers that.

    An upper bound: every repeated group is taken to hold all the others.
    """
    counts = _COUNTED_REPEAT.findall(source)
    of_groups = math.prod(int(count) or 1 for after_group, count in counts if after_group)
    return of_groups * (1 + sum(int(count) for after_group, count in counts if not after_group))


class TimeBudget:
    """Processor time shared by many matches, or each could stay just under a limit of its own."""

    def __init__(self, seconds: float) -> None:
        self._seconds_left = seconds

    def __enter__(self) -> float:
        """The time-out for the next match."""
        self._started = time.thread_time()
        return max(self._seconds_left, 0)  # a negative one would mean none at all

    def __exit__(self, *_: object) -> None:
        self._seconds_left -= time.thread_time() - self._started


class Pattern:
    def __init__(self, source: str) -> None:
        self.source = source
        try:
            self._compiled = compile_pattern(source)
        except ValueError as error:
            raise ValueError(f"{source!r} is not a regular expression: {error}") from error

    def found_in(self, text: str) -> bool:
        try:
            return self._compiled.search(text, timeout=TIME_LIMIT) is not None
        except TimeoutError:
            raise SlowPatternError(
                f"the regular expression {self.source!r} took more than {TIME_LIMIT:g} s"
            ) from None
