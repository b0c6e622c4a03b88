"""WDB's only memory is its own last hina.di, which it lists as a remote. We take it over once."""

from pathlib import Path

from crawlproj.antenna.checking.check import Record
from crawlproj.antenna.config.model import AntennaConfig, Remote, match_key
from crawlproj.antenna.formats.exchange import BadExchangeFileError
from crawlproj.antenna.formats.hinadi import read_hinadi
from crawlproj.antenna.remotes.index import copy_description, local_path, read_local


def find_own_remote(
    config: AntennaConfig, config_path: Path, published: Path, own_url: str
) -> Remote | None:
    for remote in config.remotes:
        is_at_our_url = bool(own_url) and match_key(remote.url) == match_key(own_url)
        if (path := local_path(remote, config_path)) is None:
            continue
        if is_at_our_url or path.resolve() == published.resolve():
            return remote
        if remote is config.remotes[0] and not (own_url and remote.url) and _may_be_wdbs_own(path):
            return remote
    return None


def inherited_records(paths: list[Path]) -> dict[str, Record]:
    """By `match_key`. The first file that has a page wins."""
    records: dict[str, Record] = {}
    for path in paths:
        try:
            entries = read_hinadi(read_local(path).data)
        except BadExchangeFileError:
            continue
        for entry in entries:
            last_step = entry.method.rpartition("/")[0].rpartition("/")[2]
            record = Record(
                last_modified=entry.last_modified,
                date_only=entry.lm_is_fmd,
                first_seen=entry.first_modified_detected,
                detected=entry.last_modified_detected,
                evidence={"HEAD": "header", "GET": "text"}.get(last_step, "remote"),
            )
            copy_description(entry, record)
            if entry.last_modified:
                records.setdefault(match_key(entry.url), record)
    return records


def _may_be_wdbs_own(path: Path) -> bool:
    try:
        return b"User-Agent: WDB/" in read_local(path).data[:200]
    except BadExchangeFileError:
        return path.name == "hina.di"  # before WDB's first run there is none
