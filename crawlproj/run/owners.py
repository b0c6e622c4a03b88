"""Remembers for which site or configuration each output was written, so no other replaces it."""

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


def reserve(paths: Iterable[Path], owner: str, config: Path | None = None) -> ExitStack:
    """A path is its owner's while it exists, and until the result is closed.

    An owner with a `config` also gives its paths up when that file is moved or removed.
    """
    folder = platformdirs.user_state_path("crawlproj") / "owners"
    with ExitStack() as held:
        for path in {each.resolve() for each in paths}:
            record = folder / hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
            try:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                held.enter_context(FileLock(f"{record}.lock", timeout=_PATIENCE))
                is_running = False
            except Timeout:
                is_running = True
            except OSError as error:
                raise unwritable(folder, error) from error
            other, other_config = _owner_in(record)
            if other not in (None, owner) and (
                is_running or _is_in_use(path, other_config, config)
            ):
                way_on = f"move {other_config} away" if other_config else "remove that one"
                condition = " if this one takes its place" if other_config else ""
                raise InputError(
                    f"{path} belongs to the job for {other}: "
                    f"name another path, or {way_on}{condition}"
                )
            content = {
                "version": _FORMAT,
                "owner": owner,
                "config": config and str(config.absolute()),
            }
            publish({record: json.dumps(content).encode()}, mode=_OWNER_ONLY)
        return held.pop_all()


def _is_in_use(path: Path, its_config: Path | None, config: Path | None) -> bool:
    try:
        # A symbolic link that led to the earlier configuration may lead to ours by now.
        if its_config and (not its_config.exists() or (config and its_config.samefile(config))):
            return False
        return any(path.iterdir()) if path.is_dir() else path.exists()
    except OSError:
        return True


def _owner_in(record: Path) -> tuple[str | None, Path | None]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        fields = json.loads(record.read_bytes())
        owner = str(fields["owner"])
        # A record without the field has the antenna's configuration in the owner's name.
        named = owner.removeprefix("antenna ") if owner.startswith("antenna ") else None
        config = fields.get("config", named)
        return owner, Path(config) if config else None
    return None, None
