"""Keeps the last good feed beside the one that replaces it, until a run has succeeded."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from crawlproj.run.receipt import Receipt
from crawlproj.utils.files import draft_for, sync_folder


class LastGoodFeed(Receipt):
    """A file that exists while the feed is partial. A second failure does not replace it.

    That file is a copy of the last good feed or, if there was none, a hidden note that says so.
    """

    def __init__(self, feed: Path) -> None:
        self.feed = real = feed.resolve()
        self.copy = real.with_name(f"{real.name}.last-good")
        self._note = real.with_name(f".{real.name}.partial")
        self.path = self.copy

    def keep(self, *, name_recurs: bool = True) -> None:
        """Call this before the feed is created or emptied."""
        if not self.copy.is_file() and self.feed.is_file() and not self._is_noted_as_partial():
            self._make_copy()
        if self.copy.is_file():
            self._note.unlink(missing_ok=True)
        elif name_recurs:
            self.path = self._note
            self._write_note("")

    def seal(self) -> None:
        """Call this once the feed is closed, so that a file put in its place later is kept."""
        if self.path == self._note:
            with suppress(OSError):
                self._write_note(self._fingerprint())

    def _is_noted_as_partial(self) -> bool:
        return self._note.is_file() and self._note.read_text() in ("", self._fingerprint())

    def _fingerprint(self) -> str:
        status = self.feed.stat()
        return f"{status.st_size} {status.st_mtime_ns}"

    def _write_note(self, text: str) -> None:
        if not self._note.is_file():
            self._note.unlink(missing_ok=True)
        self._note.write_text(text)

    def _make_copy(self) -> None:
        """It copies instead of renaming, so the feed keeps its owner, its links and its readers."""
        draft = draft_for(self.copy)
        try:
            draft.touch(0o600, exist_ok=False)
            with self.feed.open("rb") as source, draft.open("wb") as target:
                shutil.copyfileobj(source, target)
                target.flush()
                os.fsync(target.fileno())
            with suppress(OSError, AttributeError):  # not ours to give away, or Windows
                os.chown(draft, (status := self.feed.stat()).st_uid, status.st_gid)
            with suppress(OSError):  # a file system without modes
                shutil.copystat(self.feed, draft)
            if not self.copy.is_file():  # another worker's, who may have emptied the feed since
                draft.replace(self.copy)
                sync_folder(self.copy.parent)
        finally:
            draft.unlink(missing_ok=True)
