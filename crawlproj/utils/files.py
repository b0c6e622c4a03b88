"""Writes files so that a reader never sees half of one."""

import errno
import glob
import io
import os
import secrets
import stat
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from crawlproj.utils.errors import RunError

_WORLD_READABLE = 0o644
_ABANDONED_AFTER = 600


def unwritable(path: Path | str, error: OSError) -> RunError:
    return RunError(f"cannot write {path}: {error.strerror or error}")


def check_writable(path: Path, *, in_place: bool = False) -> None:
    """Refuse now what would fail after a long crawl. Nothing is created."""
    try:
        if path.is_dir():
            raise RunError(f"cannot write {path}: it is a folder")
        target = path if in_place and path.exists() else _nearest_existing(path.resolve().parent)
    except OSError as error:
        raise unwritable(path, error) from error
    if target != path and not target.is_dir():
        raise RunError(f"cannot write {path}: {target} is not a folder")
    if not os.access(target, os.W_OK):
        raise RunError(f"cannot write {path}: {target} is read-only")


def publish(
    files: Mapping[Path, bytes],
    *,
    mode: int = _WORLD_READABLE,
    before_rename: Callable[[Path], None] | None = None,
) -> None:
    """Write every file beside its target, then rename them in order.

    A reader never sees half a file, and a full disk leaves all the old files in place.
    `before_rename` gets each finished draft, and may raise to leave the old files as they are.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            target = path.resolve()  # a symbolic link stays one
            _make_folder(target.parent)
            _remove_abandoned_drafts(target)
            drafts[path] = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
            _write_draft(drafts[path], content, mode | _mode_of(target))
            if before_rename:
                before_rename(drafts[path])
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise unwritable(path, error) from error
    finally:
        for draft in drafts.values():
            if os.path.lexists(draft):
                draft.unlink()


class WatchedFile(io.FileIO):
    """Reports its first failed write and drops the rest, so that its writer can finish."""

    def __init__(self, path: str, mode: str, on_error: Callable[[OSError], None]) -> None:
        super().__init__(path, mode)
        self._on_error = on_error
        self._failed = False
        self._unmarked = 0

    def claim(self, *, replace: bool) -> None:
        """For a file opened to append. Runs may append together, but only one may replace it."""
        if not stat.S_ISREG(os.fstat(self.fileno()).st_mode):
            return
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self, (fcntl.LOCK_EX if replace else fcntl.LOCK_SH) | fcntl.LOCK_NB)
            except BlockingIOError:
                self.close()
                raise OSError(errno.EBUSY, "another run is writing it") from None
            except OSError:
                pass  # a file system without locks
        if replace:
            self.truncate(self.seek(0))

    def mark_whole(self) -> None:
        """A failure cuts the file back to here, so that the next run appends to no half item."""
        self._unmarked = 0

    def write(self, data: Any, /) -> int:
        if not self._failed:
            try:
                self._unmarked += (count := super().write(data))
                return count
            except OSError as error:
                self._failed = True
                self._cut_back()
                self._on_error(error)
        return len(data)

    def _cut_back(self) -> None:
        if self._unmarked:
            with suppress(OSError):  # a pipe or a device
                self.truncate(self.tell() - self._unmarked)


def _remove_abandoned_drafts(target: Path) -> None:
    """A run that was killed while writing leaves one. A recent one may be another run's."""
    for draft in target.parent.glob(f".{glob.escape(target.name)}.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                draft.unlink()


def _nearest_existing(folder: Path) -> Path:
    return next(each for each in (folder, *folder.parents) if each.exists())


def _make_folder(folder: Path) -> None:
    if not folder.exists():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        folder.chmod(_mode_of(folder) | 0o755)  # the web server must get in, whatever the umask


def _mode_of(path: Path) -> int:
    return stat.S_IMODE(path.stat().st_mode) if path.exists() else 0


def _write_draft(draft: Path, content: bytes, mode: int) -> None:
    with draft.open("xb") as file:
        draft.chmod(mode)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
