"""When each file of a root was last committed."""

import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from crawlproj.utils.errors import InputError

# A NUL ends each time and each path. Only a time starts with a slash.
_LOG = ("log", "-z", "--format=/%ct", "--name-only", "--relative", "--no-renames")


class GitDates:
    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._dates: dict[str, int] = {}
        # Such a clone would date every file at its one commit.
        self.is_shallow = self._git("rev-parse", "--is-shallow-repository").strip() == b"true"
        if not self.is_shallow:
            self._read_log()

    def of(self, path: str) -> datetime | None:
        real = Path(os.path.realpath(self._root / path))
        if real.is_relative_to(self._root):
            path = real.relative_to(self._root).as_posix()
        return datetime.fromtimestamp(self._dates[path], UTC) if path in self._dates else None

    def _read_log(self) -> None:
        committed = 0
        for field in self._git(*_LOG, "--no-show-signature", "--", ".").split(b"\0"):
            if field.startswith(b"/"):
                committed = int(field[1:])
            else:
                self._dates.setdefault(os.fsdecode(field.removeprefix(b"\n")), committed)

    def _git(self, *arguments: str) -> bytes:
        try:
            run = subprocess.run(["git", *arguments], cwd=self._root, capture_output=True)
        except FileNotFoundError:
            raise InputError("lastmod=git needs the git command") from None
        if run.returncode:
            cause = run.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
            raise InputError(f"lastmod=git cannot read the history of {self._root}: {cause}")
        return run.stdout
