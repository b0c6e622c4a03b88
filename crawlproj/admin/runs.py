"""Runs the real antenna spider for the admin page, and reads what it stored."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo

from scrapy.settings import Settings

from crawlproj import times
from crawlproj.admin.editing import FieldError, Snapshot, check_fields
from crawlproj.admin.editing.model import Item
from crawlproj.admin.editing.wdb_format import block_lines
from crawlproj.antenna.check import Check
from crawlproj.antenna.sources import read_config
from crawlproj.antenna.store import Store, default_state_path, keys_of
from crawlproj.antenna.times import find_time
from crawlproj.errors import InputError, RunError
from crawlproj.options.antenna import AntennaOptions
from crawlproj.text import hide_credentials

TRIAL_SECONDS = 60.0

_STOPPING_SECONDS = 5
_DATE_LINES, _LONGEST_DATE_LINE, _LINES_SEARCHED = 10, 300, 5000
_TRIAL_SLOTS = threading.BoundedSemaphore(2)
# `python -m crawlproj`, with more arguments on standard input, where `ps` cannot show them.
_LAUNCHER = (
    "import json, runpy, sys; sys.argv += json.load(sys.stdin);"
    "runpy.run_module('crawlproj', run_name='__main__')"
)
# Set and not just left out, since a settings module may have them too.
_NO_SIDE_EFFECTS = {
    **dict.fromkeys(("ANTENNA_WEBHOOK", "ANTENNA_MAIL_TO", "ANTENNA_HEAD", "ANTENNA_TAIL"), ""),
    **dict.fromkeys(("LOG_FILE", "JOBDIR", "FEED_URI"), ""),
    "FEEDS": "{}",
    "HTTPCACHE_ENABLED": "False",
}


@dataclass(frozen=True)
class Trial:
    check: Check | None = None
    failure: str | None = None
    """Why there is no check. A page that cannot be fetched is a check with an error."""
    date_lines: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class RunStatus:
    running: bool = False
    done: int = 0
    total: int = 0
    summary: str = ""
    exit_status: int | None = None
    started: datetime | None = None


def try_target(fields: Mapping[str, str], settings: Mapping[str, str]) -> Trial:
    """No remote is heard, so that the page itself is seen."""
    try:
        check_fields("PAGE", "", fields)
        if not _TRIAL_SLOTS.acquire(timeout=TRIAL_SECONDS):
            return Trial(failure="other trials are still running")
        try:
            with tempfile.TemporaryDirectory(prefix="crawlproj-") as folder:
                return _try_in(Path(folder), fields, settings)
        finally:
            _TRIAL_SLOTS.release()
    except (FieldError, InputError, RunError, OSError) as error:
        return Trial(failure=str(error))


class Runner:
    """One antenna's runs, one at a time. Any thread may call it."""

    def __init__(self, config_path: Path, settings: Mapping[str, str]) -> None:
        self._config_path, self._settings = config_path, dict(settings)
        self._lock = threading.Lock()
        self._status = RunStatus()
        self._process: subprocess.Popen[bytes] | None = None
        self._waiter: threading.Thread | None = None
        self._feed = Path()

    def start(self) -> bool:
        with self._lock:
            if self._status.running:
                return False
            folder = tempfile.TemporaryDirectory(prefix="crawlproj-")
            self._feed = Path(folder.name, "progress.jsonl")
            try:
                total = len(read_config(self._config_path).targets)
                self._process = _launch(Path(folder.name), self._run_settings())
            except (InputError, OSError, ValueError) as error:
                folder.cleanup()
                self._status = RunStatus(summary=str(error), exit_status=2, started=times.now())
                return True
            self._status = RunStatus(running=True, total=total, started=times.now())
            self._waiter = threading.Thread(
                target=self._wait, args=(self._process, folder), daemon=True
            )
            self._waiter.start()
            return True

    def status(self) -> RunStatus:
        with self._lock:
            status = self._status
            return replace(status, done=self._done()) if status.running else status

    def stop(self) -> None:
        """Returns when the run has ended. A stopped run stores nothing."""
        with self._lock:
            process, waiter = self._process, self._waiter
        if process and waiter:
            process.terminate()
            waiter.join(_STOPPING_SECONDS)
            process.kill()
            waiter.join()

    def _run_settings(self) -> dict[str, str]:
        own = _with_project(self._settings).getdict("FEEDS")
        feeds = {str(uri): options for uri, options in own.items()}
        feeds[str(self._feed)] = {"format": "jsonlines", "fields": ["name"]}
        return self._settings | {
            "ANTENNA_CONFIG": str(self._config_path),
            "FEEDS": json.dumps(feeds, default=str),
        }

    def _done(self) -> int:
        try:
            return self._feed.read_bytes().count(b"\n")
        except FileNotFoundError:
            return 0

    def _wait(
        self, process: subprocess.Popen[bytes], folder: tempfile.TemporaryDirectory[str]
    ) -> None:
        exit_status = process.wait()
        with self._lock, folder:
            self._status = replace(self._status, running=False, exit_status=exit_status)
            with suppress(OSError):
                summary = _summary(Path(folder.name))
                self._status = replace(self._status, done=self._done(), summary=summary)


def state_path(config_path: Path, settings: Mapping[str, str]) -> Path:
    return AntennaOptions.read(_with_project(settings)).state or default_state_path(config_path)


def last_checks(snapshot: Snapshot, state_path: Path) -> dict[int, Check]:
    # A first run makes an empty file before it fills it.
    if not state_path.exists() or not state_path.stat().st_size:
        return {}
    with closing(Store(state_path, read_only=True)) as store:
        try:
            return {
                entry.index: check
                for entry in snapshot.entries
                if entry.target
                and entry.state_key
                and (check := store.last_check(entry.state_key, entry.target))
            }
        except RunError as error:
            if "no such table" in str(error):
                return {}
            raise


def _try_in(folder: Path, fields: Mapping[str, str], settings: Mapping[str, str]) -> Trial:
    zone = AntennaOptions.read(_with_project(settings)).timezone
    config, state = folder / "trial.wdb", folder / "state.db"
    config.write_text(_trial_config(fields), encoding="utf-8-sig")
    private = {
        "ANTENNA_CONFIG": str(config),
        "ANTENNA_STATE": str(state),
        "ANTENNA_OUTPUT_DIR": str(folder / "output"),
    }
    with _launch(folder, {**settings, **_NO_SIDE_EFFECTS, **private}) as process:
        try:
            process.wait(TRIAL_SECONDS)
        except subprocess.TimeoutExpired:
            return Trial(failure=f"the check took more than {TRIAL_SECONDS:g} s")
        finally:
            process.kill()
    targets = read_config(config).targets
    keys = list(keys_of(targets))
    if state.exists():
        with closing(Store(state, read_only=True)) as store:
            if check := store.last_check(keys[0], targets[0]):
                copy = store.load(keys[-1])
                return Trial(check, date_lines=_date_lines(copy[1].lines if copy else [], zone))
    return Trial(failure=_summary(folder) or f"the check ended with status {process.returncode}")


def _trial_config(fields: Mapping[str, str]) -> str:
    given = {"METHOD": "GET"} | {key: each.strip() for key, each in fields.items() if each.strip()}
    lines = block_lines(Item("PAGE", "trial", given))
    if given.keys() & {"KEY", "SELECT", "IGNORE"} or given["METHOD"] not in ("GET", "GET2"):
        # A failed KEY or a HEAD leaves no text, and that is when its dates are wanted most.
        plain = {key: given[key] for key in ("URI", "VIRTUAL") if key in given}
        lines += ["", *block_lines(Item("PAGE", "text", plain | {"METHOD": "GET"}))]
    return "\n".join(lines)


def _date_lines(lines: list[str], zone: ZoneInfo) -> list[str]:
    now = times.now()
    starts = dict.fromkeys(line[:_LONGEST_DATE_LINE] for line in lines[:_LINES_SEARCHED])
    return list(islice((line for line in starts if find_time(line, now, zone)), _DATE_LINES))


def _with_project(settings: Mapping[str, str]) -> Settings:
    """As the run will see them."""
    merged = Settings()
    merged.setmodule(os.environ.get("SCRAPY_SETTINGS_MODULE") or "crawlproj.settings")
    for name, value in settings.items():
        merged.set(name, value, "cmdline")
    return merged


def _launch(folder: Path, settings: Mapping[str, str]) -> subprocess.Popen[bytes]:
    arguments = [f"--set={name}={value}" for name, value in settings.items()]
    with tempfile.TemporaryFile(dir=folder) as given, (folder / "log").open("wb") as log:
        # Without the log there is no summary.
        given.write(json.dumps([*arguments, "--set=LOG_ENABLED=True"]).encode())
        given.seek(0)
        return subprocess.Popen(
            [sys.executable, "-c", _LAUNCHER, "crawl", "antenna"],
            stdin=given,
            stdout=subprocess.DEVNULL,
            stderr=log,
            env={**os.environ, "PYTHONIOENCODING": "utf-8"},
        )


def _summary(folder: Path) -> str:
    """The closing words of a run, without those on the private files."""
    lines = (folder / "log").read_text("utf-8", "replace").splitlines()
    start = max((at for at, line in enumerate(lines) if not line.startswith(" ")), default=0)
    kept = [line for line in lines[start:] if not line.startswith(f"  Wrote {folder}")]
    return hide_credentials("\n".join(kept))
