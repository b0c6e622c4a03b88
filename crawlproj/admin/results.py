"""What an antenna's last run stored."""

from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from crawlproj.admin.editing import Snapshot
from crawlproj.admin.launching import with_project
from crawlproj.antenna.checking.check import Check
from crawlproj.antenna.checking.copies import Copy
from crawlproj.antenna.remotes.index import RemoteReading
from crawlproj.antenna.store import AntennaStore, default_state_path
from crawlproj.options.antenna import AntennaOptions
from crawlproj.utils.errors import RunError

_T = TypeVar("_T")


def state_path(config_path: Path, settings: Mapping[str, str]) -> Path:
    return AntennaOptions.read(with_project(settings)).state or default_state_path(config_path)


def last_checks(snapshot: Snapshot, state: Path) -> dict[int, Check]:
    """By the index of each entry."""

    def read(store: AntennaStore) -> dict[int, Check]:
        return {
            entry.index: check
            for entry in snapshot.entries
            if entry.target
            and entry.state_key
            and (check := store.last_check(entry.state_key, entry.target))
        }

    return _from_state(state, read) or {}


def last_copy(state_key: str, state: Path) -> Copy | None:
    """The last good body of a page."""
    return _from_state(state, lambda store: store.copy(state_key))


def last_hearings(state: Path) -> dict[str, RemoteReading]:
    """By the name of each remote."""
    return _from_state(state, AntennaStore.remote_readings) or {}


def _from_state(state: Path, read: Callable[[AntennaStore], _T]) -> _T | None:
    # A first run makes an empty file before it fills it.
    if not state.exists() or not state.stat().st_size:
        return None
    with closing(AntennaStore(state, read_only=True)) as store:
        try:
            return read(store)
        except RunError as error:
            if "no such table" in str(error):
                return None
            raise
