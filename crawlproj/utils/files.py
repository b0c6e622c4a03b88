"""Writes files so that a reader never sees half of one."""

import errno
import glob
import io
import os
import secrets
import select
import stat
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from crawlproj.utils import pipes
from crawlproj.utils.errors import RunError

_WORLD_READABLE = 0o644
_ABANDONED_AFTER = 600


def unwritable(path: Path | str, error: OSError) -> RunError:
    return RunError(f"cannot write {path}: {error.strerror or error}")


def check_regular(path: Path) -> None:
    """A rename would replace a device or a pipe, and opening a pipe can wait for ever."""
    try:
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "not a regular file"
            raise RunError(f"cannot write {path}: it is {kind}")
    except OSError as error:
        raise unwritable(path, error) from error


def check_stream(path: Path) -> None:
    """For a feed or a log, which may also go to a pipe or a terminal."""
    try:
        if path.is_fifo():
            pipes.hold(path)
        elif not (path.is_char_device() and os.access(path, os.W_OK)):
            check_writable(path, in_place=True)
    except OSError as error:
        raise unwritable(path, error) from error


def check_writable(path: Path, *, in_place: bool = False) -> None:
    """Refuse now what would fail after a long crawl. Nothing is created."""
    check_regular(path)
    try:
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
            check_regular(path)
            target = path.resolve()  # a symbolic link stays one
            _make_folder(target.parent)
            drafts[path] = draft_for(target)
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


def draft_for(target: Path) -> Path:
    _remove_abandoned_drafts(target)
    return target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")


def sync_folder(folder: Path) -> None:
    """Flushes the folder, so that a new name in it survives a power cut."""
    with suppress(OSError):  # not every system can
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def lock(descriptor: int, *, exclusive: bool) -> bool:
    """Raises BlockingIOError if another run has the lock. False where there are no locks."""
    try:
        import fcntl

        fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except BlockingIOError:
        raise
    except (ImportError, OSError):
        return False
    return True


class WatchedFile(io.FileIO):
    """Reports its first failed write and drops the rest, so that its writer can finish."""

    def __init__(self, path: str | int, mode: str, on_error: Callable[[OSError], None]) -> None:
        super().__init__(path, mode, opener=pipes.open_at_once)
        self._is_regular = stat.S_ISREG(os.fstat(self.fileno()).st_mode)
        self._on_error = on_error
        self._failed = False
        self._unmarked = 0

    def claim(self, *, replace: bool, before_emptying: Callable[[], None] = lambda: None) -> None:
        """For a file opened to append. Runs may append together, but only one may replace it."""
        if not self._is_regular:
            return
        try:
            lock(self.fileno(), exclusive=replace)
            if replace:
                before_emptying()
                self.truncate(self.seek(0))
        except OSError as error:
            self.close()
            if isinstance(error, BlockingIOError):
                raise OSError(errno.EBUSY, "another run is writing it") from None
            raise

    def sync(self) -> None:
        """A network disk may report only now that it is full."""
        try:
            if self._is_regular:
                os.fsync(self.fileno())
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):
                raise

    def mark_whole(self) -> None:
        """A failure cuts the file back to here, so that the next run appends to no half item."""
        self._unmarked = 0

    def write(self, data: Any, /) -> int:
        if not self._failed:
            try:
                if not self._is_regular and hasattr(select, "poll"):
                    data = data[: pipes.wait_for_room(self.fileno())]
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
