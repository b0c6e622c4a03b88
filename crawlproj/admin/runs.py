"""Check now: an antenna's real run, and its progress."""

import json
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from crawlproj.admin.launching import launch, summary_in, with_project
from crawlproj.antenna.config.sources import read_config
from crawlproj.utils import times
from crawlproj.utils.errors import InputError

_STOPPING_SECONDS = 2


@dataclass(frozen=True)
class RunStatus:
    running: bool = False
    done: int = 0
    total: int = 0
    summary: str = ""
    exit_status: int | None = None
    started: datetime | None = None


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
                self._process = launch(Path(folder.name), self._run_settings())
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
            # After the first signal Scrapy waits for its downloads; after the second it does not.
            for _ in range(2):
                process.terminate()
                waiter.join(_STOPPING_SECONDS)
            process.kill()
            waiter.join()

    def _run_settings(self) -> dict[str, str]:
        own = with_project(self._settings).getdict("FEEDS")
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
                summary = summary_in(Path(folder.name))
                self._status = replace(self._status, done=self._done(), summary=summary)
