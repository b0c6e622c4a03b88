"""Starts each antenna's runs when its pages are due, and tells the pages when that is."""

import logging
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from flask import Flask

from crawlproj.admin.pages.antenna import Antenna
from crawlproj.admin.pages.errors import FILE_ERRORS
from crawlproj.admin.pages.language import say
from crawlproj.admin.runs import RunStatus
from crawlproj.antenna.intervals import next_check
from crawlproj.utils import times

# Asking often, instead of sleeping until the next run, follows edits, cron's runs and the clock.
_POLL_SECONDS = 2

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    every: timedelta | None = None
    # None if the antenna is checked only by hand, or has no page.
    next_run: datetime | None = None
    is_due: bool = False
    # Why the settings or the configuration cannot be read.
    problem: str = ""


def install(app: Flask, antennas: Iterable[Antenna]) -> None:
    app.jinja_env.globals.update(schedule_of=schedule_of, how_often=how_often)
    for antenna in antennas:
        antenna.setup.record_places()
        threading.Thread(
            target=_run_when_due, args=(antenna,), name="schedule", daemon=True
        ).start()


def schedule_of(antenna: Antenna, last: RunStatus) -> Schedule:
    try:
        every = antenna.setup.options().every
        rows = antenna.view().rows if every else []
    except FILE_ERRORS as error:
        return Schedule(problem=antenna.discreet(str(error)))
    if every is None:
        return Schedule()
    now, attempted = times.now(), None if last.interrupted else last.started
    due = (
        next_check(row.check.at if row.check else None, target.every or every, attempted, now)
        for row in rows
        if (target := row.entry.target)
    )
    next_run = min(due, default=None)
    return Schedule(every, next_run, is_due=next_run is not None and next_run <= now)


def how_often(interval: timedelta) -> str:
    text = times.format_interval(interval)
    count, unit = int(text[:-1]), text[-1]
    return say(f"every.1{unit}") if count == 1 else say(f"every.{unit}", count)


def _run_when_due(antenna: Antenna) -> None:
    is_due, last_error = partial(_is_due, antenna), ""
    while True:
        time.sleep(_POLL_SECONDS)
        try:
            last = antenna.runner.status()
            if not last.running and is_due(last):
                antenna.runner.start(is_due)
            last_error = ""
        except Exception as error:  # the schedule must outlive a full disk, or a bug
            if repr(error) != last_error:
                logger.exception("cannot start the scheduled check of %s", antenna.file_name)
            last_error = repr(error)


def _is_due(antenna: Antenna, last: RunStatus) -> bool:
    return schedule_of(antenna, last).is_due
