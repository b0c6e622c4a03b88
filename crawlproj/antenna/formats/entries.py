"""A check as an entry of hina.di."""

from crawlproj.antenna.checking.check import Check
from crawlproj.antenna.config.model import public_address, without_login
from crawlproj.antenna.formats.hinadi import HINA_VERSION, HinaEntry
from crawlproj.antenna.formats.labels import author_of, title_of


def entry_of(check: Check, agent: str, antenna_url: str) -> HinaEntry:
    target, record = check.target, check.record
    if record.source is not None:
        # hina.txt and LIRS name no agent, and HINA lets no entry travel without one.
        authorized, authorized_url = record.authorized or agent, record.authorized_url
    elif record.detected or not (check.error or check.is_pending):
        authorized, authorized_url = agent, antenna_url
    else:
        authorized = authorized_url = ""
    is_copied = record.source is not None and bool(record.relayed_method)
    has_virtual = public_address(target.virtual) != target.public_url
    return HinaEntry(
        url=target.public_url,
        date=check.at,
        title=record.title,
        author_name=record.author,
        keyword=record.keyword,
        last_modified=record.last_modified,
        server=record.server,
        authorized=authorized,
        authorized_url=without_login(authorized_url),
        method=_method(check),
        content_type=check.content_type,
        expires=record.expires,
        last_modified_detected=record.detected,
        virtual=without_login(target.virtual) if has_virtual else "",
        hina_version="" if check.error or is_copied else HINA_VERSION,
        image_width=record.image_width,
        image_height=record.image_height,
        first_modified_detected=record.first_seen,
        lm_is_fmd=record.shows_first_seen,
        wdb_title=title_of(check),
        wdb_author_name=author_of(check),
    )


def _method(check: Check) -> str:
    if check.is_pending:
        return ""
    requested = check.method in ("GET", "HEAD")
    if not check.error:
        return (
            f"{check.method}/200" if requested else f"REMOTE/{check.record.relayed_method or 200}"
        )
    status = _error_status(check)
    # WDB names no method for a request that was never sent.
    return f"{check.method}/{status}" if requested and check.error != "C" else str(status)


def _error_status(check: Check) -> int:
    if status := {"T": -100, "R": -101, "D": -200, "C": -300}.get(check.error or ""):
        return status
    if check.status is None:
        return -300
    # A "busy" page sent with 200 must not read as a success.
    return -200 if check.status < 300 else check.status
