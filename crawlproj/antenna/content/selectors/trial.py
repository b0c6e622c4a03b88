"""Tries a selector in another process: its matcher is C code, which nothing could interrupt."""

import subprocess
import sys

from crawlproj.antenna.content.selectors.syntax import Selector

TIME_LIMIT = 2.0
SURELY_QUICK_STEPS = 20_000_000
# The limit counts processor time where it can, so that a busy machine fails no selector.
_WAIT_FACTOR = 1 if sys.platform == "win32" else 10
_LIMITED = (
    "import signal, sys\n"
    "if hasattr(signal, 'setitimer'): signal.setitimer(signal.ITIMER_PROF, {})\n"
)


def passes_trial(selector: Selector, code: str, body: bytes, *arguments: str) -> bool:
    """Whether `code` ends without an error. Raises ContentError if it takes too long."""
    command = [sys.executable, "-P", "-c", _LIMITED.format(TIME_LIMIT) + code]
    try:
        status = subprocess.run(
            [*command, *(each.replace("\0", "") for each in arguments)],
            input=body,
            capture_output=True,
            timeout=TIME_LIMIT * _WAIT_FACTOR,
        ).returncode
    except subprocess.TimeoutExpired:
        status = -1
    if status < 0:
        raise too_slow(selector)
    return status == 0


def too_slow(selector: Selector) -> Exception:
    return selector.error(f"took more than {TIME_LIMIT:g} s")
