"""Tells programs how a run ended, since Scrapyd shows every job as finished."""

import json
import os
from pathlib import Path
from typing import Any

from crawlproj.run.outcome import ExitStatus, Outcome
from crawlproj.utils import times
from crawlproj.utils.files import check_regular, lock, publish
from crawlproj.utils.text import hide_credentials

_FORMAT = 1
_WORDS = {
    ExitStatus.FINISHED: "finished",
    ExitStatus.FAILED: "failed",
    ExitStatus.BAD_INPUT: "refused",
    ExitStatus.FINDINGS: "findings",
}


class OutcomeFile:
    """A run locks the file while it says `running`, and no other run then replaces it."""

    def __init__(self, template: Path, spider: str, job: str | None) -> None:
        name = str(template).replace("%(job)s", job or str(os.getpid()))
        self.path = Path(name.replace("%(spider)s", spider))
        self._lock: int | None = None
        self._is_ours = False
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
        """Writes at once, so that a killed run does not leave the last one's success there."""
        self._write()

    def end(self, status: ExitStatus, message: str) -> None:
        """For a run that did not start. If it met a running one, the file is that one's."""
        if self._is_ours:
            self._end(status, message)

    def _end(self, status: ExitStatus, message: str) -> None:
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
        self._end(outcome.exit_status, outcome.headline(self._fields["spider"]))

    def _write(self) -> None:
        check_regular(self.path)
        if self._is_locked_by_another():
            return
        text = json.dumps(self._fields, ensure_ascii=False, indent=1) + "\n"
        content = hide_credentials(text).encode(errors="backslashreplace")
        earlier, self._lock = self._lock, None
        try:
            publish({self.path: content}, before_rename=self._lock_if_running)
        finally:
            if earlier is not None:
                os.close(earlier)
        self._is_ours = True

    def _lock_if_running(self, draft: Path) -> None:
        if self._fields["status"] == "running":
            descriptor = os.open(draft, os.O_RDWR)
            if lock(descriptor, exclusive=True):
                self._lock = descriptor
            else:
                os.close(descriptor)

    def _is_locked_by_another(self) -> bool:
        try:
            with self.path.open("rb") as file:
                if self._lock is None or not os.path.sameopenfile(file.fileno(), self._lock):
                    lock(file.fileno(), exclusive=False)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False
