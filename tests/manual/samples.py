"""Compares the output that a page shows with the real one."""

import re

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_CLOCK = r"\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d| (?:GMT|UTC|JST))?"
_TIME = re.compile(
    rf"\d{{4}}[-/]\d\d[-/]\d\d(?:[T ]{_CLOCK})?"
    rf"|[A-Z][a-z]{{2}}, \d\d? {_MONTH} \d{{4}} {_CLOCK}"
    rf"|\b{_CLOCK}"
    r"|\b(?:\d+ (?:h|min) )*\d+(?:\.\d+)? ?(?:ms|s|seconds?)\b"
)


def matches(shown, real):
    """A line that holds only `…` stands for any lines, and a `…` within a line for any text."""
    pattern = "".join(
        r"(?:.*\n)*" if line.strip() == "…" else ".*".join(map(re.escape, line.split("…"))) + "\n"
        for line in _lines(shown)
    )
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in _lines(real))))


def _lines(text):
    return [line.rstrip() for line in _TIME.sub("TIME", text).strip("\r\n").splitlines()]
