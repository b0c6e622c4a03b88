"""The crontab line that runs an antenna as the admin server would."""

import math
import os
import shlex
import sys
from collections.abc import Iterable, Mapping
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from crawlproj.admin.setup import SECRETS
from crawlproj.utils.text import hide_credentials, valid_text

# Cron starts with almost no environment, and these decide which settings a run finds.
_VARIABLES = ("XDG_STATE_HOME", "SCRAPY_SETTINGS_MODULE", "PYTHONPATH")


class CronLine(NamedTuple):
    text: str
    # The names of the given settings that may be secrets.
    left_out: list[str]


def cron_line(config: Path, given: Mapping[str, str], intervals: Iterable[timedelta]) -> CronLine:
    """The text is empty if a path or a value holds a line break, which a crontab cannot."""
    shown = {
        name: value
        for name, value in given.items()
        if name.startswith(("ANTENNA_", "MAIL_"))
        and name not in SECRETS
        and hide_credentials(value) == value
    }
    variables = [
        f"{name}={shlex.quote(value)}"
        for name in _VARIABLES
        if (value := os.environ.get(name)) and value != "crawlproj.settings"
    ]
    words = [sys.executable, "-m", "crawlproj", "crawl", "antenna", "--nolog"]
    words += ["-a", f"config={config}"]
    for name, value in shown.items():
        words += ["-s", f"{name}={value}"]
    command = " ".join(["cd", shlex.quote(str(Path.cwd())), "&&", *variables, shlex.join(words)])
    # Cron ends a command at a bare percent sign, even inside quotes.
    text = f"{_times(intervals)} {command}".replace("%", r"\%")
    return CronLine("" if "\n" in text else valid_text(text), sorted(given.keys() - shown.keys()))


def _times(intervals: Iterable[timedelta]) -> str:
    """Often enough for each interval. A run passes over the pages that are not due."""
    minutes = math.gcd(*(each // timedelta(minutes=1) for each in intervals)) or 60
    if minutes % 60:
        return f"*/{math.gcd(minutes, 60)} * * * *"
    hours = math.gcd(minutes // 60, 24)
    return {1: "0 * * * *", 24: "0 0 * * *"}.get(hours, f"0 */{hours} * * *")
