"""What other antennas say of our targets."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.check import Record
from crawlproj.antenna.config.model import AntennaConfig, Remote, match_key, without_login
from crawlproj.antenna.formats.exchange import MAX_UNPACKED_BYTES, BadExchangeFileError
from crawlproj.antenna.formats.hinadi import HinaEntry
from crawlproj.antenna.remotes.files import read_remote_file
from crawlproj.web.urls import is_http

_CLOCK_ERROR = timedelta(hours=1)


@dataclass(frozen=True)
class RemoteReport:
    """What one remote says about one target."""

    remote: Remote
    entry: HinaEntry
    time: datetime
    is_fresh: bool

    def copy_to(self, record: Record) -> None:
        entry = self.entry
        copy_description(entry, record)
        record.source, record.hops, record.relayed_method = (
            self.remote.name,
            entry.hops,
            entry.method,
        )
        record.detected, record.expires = entry.last_modified_detected, entry.expires
        record.authorized = entry.authorized
        record.authorized_url = entry.authorized_url


@dataclass(frozen=True)
class RemoteFile:
    data: bytes
    time: datetime

    def entries(self, remote: Remote) -> list[HinaEntry]:
        """Raises BadExchangeFileError."""
        zone = ZoneInfo(remote.zone or "Asia/Tokyo")
        maker = without_login(remote.url) or remote.name
        return read_remote_file(self.data, file_time=self.time, zone=zone, maker=maker)


@dataclass(frozen=True)
class RemoteReading:
    """How the reading of one remote went."""

    at: datetime
    entries: int = 0
    problem: str = ""


class RemoteIndex:
    """The newest report on each target. Of two equal reports, the first one added wins."""

    def __init__(self, config: AntennaConfig, own_url: str) -> None:
        self._wanted = {target.match_key for target in config.targets}
        self._own = match_key(own_url) if own_url else None
        self._best: dict[str, RemoteReport] = {}

    def add(self, remote: Remote, entries: list[HinaEntry], now: datetime) -> None:
        for entry in entries:
            key, time = match_key(entry.url), entry.last_modified
            if key not in self._wanted or time is None or time > now + _CLOCK_ERROR:
                continue
            detected = entry.last_modified_detected or time
            # Skip entries checked in the future, and our own results that a remote relays.
            if detected > now + _CLOCK_ERROR or match_key(entry.authorized_url) == self._own:
                continue
            names_checker = bool(entry.authorized_url)
            report = RemoteReport(
                remote, entry, time, names_checker and (entry.expires or time) > now
            )
            if key not in self._best or _rank(report) > _rank(self._best[key]):
                self._best[key] = report

    def report_for(self, url: str) -> RemoteReport | None:
        return self._best.get(match_key(url)) if self._best else None


def _rank(report: RemoteReport) -> tuple[datetime, datetime]:
    return report.time, report.entry.last_modified_detected or report.time


def copy_description(entry: HinaEntry, record: Record) -> None:
    record.title = entry.title or entry.wdb_title or record.title
    record.author = entry.author_name or entry.wdb_author_name or record.author
    record.keyword, record.server = entry.keyword or record.keyword, entry.server or record.server
    if entry.image_width:
        record.image_width, record.image_height = entry.image_width, entry.image_height
    if entry.lm_is_fmd and entry.first_modified_detected:
        record.first_seen, record.shows_first_seen = entry.first_modified_detected, True


def local_path(remote: Remote, config_path: Path) -> Path | None:
    """For a remote that is a file. A relative path starts at the configuration's folder."""
    if not remote.virtual or is_http(remote.virtual) or remote.problem:
        return None
    return config_path.parent / remote.virtual.replace("\\", "/")


def read_local(path: Path) -> RemoteFile:
    try:
        if not path.is_file():
            raise BadExchangeFileError(f"{path} is not a file")
        with path.open("rb") as file:
            modified = datetime.fromtimestamp(int(path.stat().st_mtime), UTC)
            return RemoteFile(file.read(MAX_UNPACKED_BYTES + 1), modified)
    except (OSError, ValueError) as error:
        raise BadExchangeFileError(f"cannot read {path}: {error}") from error
