"""Tells programs how a run ended, since Scrapyd shows every job as finished."""

import json
import os
from pathlib import Path
from typing import Any

from crawlproj.run.outcome import ExitStatus, Outcome
from crawlproj.utils import times
from crawlproj.utils.files import publish
from crawlproj.utils.text import hide_credentials

_FORMAT = 1
_WORDS = {
    ExitStatus.FINISHED: "finished",
    ExitStatus.FAILED: "failed",
    ExitStatus.BAD_INPUT: "refused",
    ExitStatus.FINDINGS: "findings",
}


class OutcomeFile:
    def __init__(self, template: Path, spider: str, job: str | None) -> None:
        name = str(template).replace("%(job)s", job or str(os.getpid()))
        self.path = Path(name.replace("%(spider)s", spider))
        self._fields: dict[str, Any] = {
            "version": _FORMAT,
            "spider": spider,
            "job": job,
            "status": "running",
            "exit_status": None,
            "message": None,
            "started_at": times.iso(times.now()),
            "ended_at": None,
            "items": 0,
            "problems": {},
            "skipped": {},
            "written": [],
        }

    def begin(self) -> None:
        """So that a killed run does not leave the last one's success standing."""
        self._write()

    def end(self, status: ExitStatus, message: str) -> None:
        ended_at = times.iso(times.now())
        self._fields.update(
            status=_WORDS[status], exit_status=int(status), message=message, ended_at=ended_at
        )
        self._write()

    def end_with(self, outcome: Outcome, items: int) -> None:
        self._fields.update(
            items=items,
            problems=outcome.problems.counts,
            skipped=outcome.skipped.counts,
            written=list(outcome.written),
        )
        self.end(outcome.exit_status, outcome.headline(self._fields["spider"]))

    def _write(self) -> None:
        text = json.dumps(self._fields, ensure_ascii=False, indent=1) + "\n"
        publish({self.path: hide_credentials(text).encode(errors="backslashreplace")})
