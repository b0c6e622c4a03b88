"""Remembers for which site each file was written, because Scrapyd's jobs share one directory."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from crawlproj.utils.errors import InputError
from crawlproj.utils.files import publish, unwritable

_FORMAT = 1
_OWNER_ONLY = 0o600
# For another job to write its record, once it has the lock.
_PATIENCE = 0.5


def reserve(paths: Iterable[Path], owner: str) -> ExitStack:
    """A path is its owner's while it exists, and until the result is closed."""
    folder = platformdirs.user_state_path("crawlproj") / "owners"
    with ExitStack() as held:
        for path in {each.resolve() for each in paths}:
            record = folder / hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
            try:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                held.enter_context(FileLock(f"{record}.lock", timeout=_PATIENCE))
                is_taken = path.exists()
            except Timeout:
                is_taken = True
            except OSError as error:
                raise unwritable(folder, error) from error
            if is_taken and (other := _owner_in(record)) not in (None, owner):
                raise InputError(
                    f"{path} belongs to the job for {other}: name another path, or remove that one"
                )
            content = json.dumps({"version": _FORMAT, "owner": owner})
            publish({record: content.encode()}, mode=_OWNER_ONLY)
        return held.pop_all()


def _owner_in(record: Path) -> str | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return str(json.loads(record.read_bytes())["owner"])
    return None
