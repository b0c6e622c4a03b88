"""Replaces a configuration in one step, unless somebody else has changed it."""

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from crawlproj.admin.editing.problems import ConflictError
from crawlproj.antenna.store import default_state_path
from crawlproj.utils.errors import RunError
from crawlproj.utils.files import check_writable, publish, unwritable

_LOCK_TIMEOUT = 30
_OWNER_ONLY = 0o600


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The lock is in the state directory, since the configuration's folder may be published."""
    lock = default_state_path(path).with_suffix(".edit.lock")
    with ExitStack() as stack:
        try:
            lock.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(lock, timeout=_LOCK_TIMEOUT, mode=_OWNER_ONLY))
        except Timeout:
            raise RunError(f"{path} is still being saved by another process") from None
        except OSError as error:
            raise unwritable(lock, error) from error
        yield


def replace_file(path: Path, old: bytes, new: bytes) -> None:
    check_writable(path, in_place=True)

    def before_rename(draft: Path) -> None:
        _copy_ownership(path.stat(), draft)
        # An editor takes no lock.
        if path.read_bytes() != old:
            raise ConflictError(f"{path.name} was changed meanwhile")

    publish({path: new}, mode=_OWNER_ONLY, before_rename=before_rename)


def _copy_ownership(original: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        # Only root may give a file away, but any member may keep its group.
        for owner, group in ((-1, original.st_gid), (original.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    draft.chmod(stat.S_IMODE(original.st_mode))
