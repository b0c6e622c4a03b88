"""An own check as an entry of hina.di."""

from datetime import timedelta

from crawlproj.antenna.check import Check
from crawlproj.antenna.hinadi import HINA_VERSION, Entry
from crawlproj.web.urls import without_credentials

_FRESH_FOR = timedelta(hours=6)
_ERROR_STATUS = {"T": -100, "R": -101, "D": -200, "C": -300}


def entry_of(check: Check, agent: str, antenna_url: str) -> Entry:
    target = check.target
    status = _ERROR_STATUS.get(check.error or "") or check.status or _ERROR_STATUS["C"]
    detected = None if check.error else check.at
    return Entry(
        url=without_credentials(target.url),
        date=check.at,
        title=check.title,
        author_name=check.author,
        last_modified=check.last_modified,
        server=check.server,
        authorized=agent,
        authorized_url=without_credentials(antenna_url),
        method=f"{check.method}/{status}" if check.method in ("GET", "HEAD") else str(status),
        content_type=check.content_type,
        expires=detected and detected + _FRESH_FOR,
        last_modified_detected=detected,
        virtual=without_credentials(target.virtual),
        hina_version=HINA_VERSION,
        lm_is_fmd=check.date_only,
        wdb_title=target.title or check.title,
        wdb_author_name=target.author or check.author,
    )
