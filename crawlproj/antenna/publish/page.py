"""The antenna's index.html."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.check import RECENT, Change, Check
from crawlproj.antenna.publish.classic import GENERATOR_TAG
from crawlproj.antenna.publish.marking import MarkedChange, mark_change
from crawlproj.antenna.publish.wording import Wording
from crawlproj.utils.errors import InputError
from crawlproj.utils.page_assets import inline_assets, template_file
from crawlproj.utils.text import hide_credentials, xml_safe
from crawlproj.web.readable import readable_url
from crawlproj.web.urls import MalformedUrlError, is_http, origin

_PACKAGE = "crawlproj.antenna.publish"
_OPEN_LINES = 3
# Earlier changes stay in the page for so long, for a reader who has been away.
_KEPT_FOR_UNREAD = timedelta(days=31)


@dataclass(slots=True)
class _ShownChange:
    # By this the reader's browser remembers that it has been read.
    id: str
    when: str
    text: MarkedChange
    is_old: bool


@dataclass(slots=True)
class _Entry:
    title: str
    link: str
    comment: str
    facts: str
    needs_javascript: bool
    # For a reader without JavaScript: changed in this run.
    new: bool = False
    clock: str = ""
    stamp: str = ""
    error: str = ""
    cause: str = ""
    warning: str = ""
    frames: Sequence[str] = ()
    # Newest first.
    changes: Sequence[_ShownChange] = ()


@dataclass(slots=True)
class _Group:
    id: str
    heading: str
    beside: str
    entries: list[_Entry]


def check_folder(folder: Path) -> None:
    index = folder / "index.html"
    if (
        index.is_file()
        and not any((folder / name).exists() for name in ("hina.di", "hina.txt"))
        and GENERATOR_TAG.encode() not in index.read_bytes()
    ):
        raise InputError(
            f"{index} was not written by an antenna; choose another output_dir, or move it away"
        )


def render_page(
    checks: Sequence[Check], *, title: str, zone: ZoneInfo, now: datetime, language: str
) -> bytes:
    from jinja2 import Environment, StrictUndefined

    words = Wording(language)
    environment = Environment(autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    page = environment.from_string(template_file(_PACKAGE, "index.html")).render(
        title=title,
        language=language,
        say=words.say,
        readable_url=readable_url,
        checked=f"{now.astimezone(zone):%Y-%m-%d %H:%M %Z}",
        total=len(checks),
        changed=sum(check.changed for check in checks),
        failed=sum(map(_failed, checks)),
        groups=_groups(checks, words, zone, now),
        open_lines=_OPEN_LINES,
        **inline_assets(_PACKAGE, "page"),
    )
    return xml_safe(page).encode()


def script_hash() -> str:
    """By which a security policy allows the page's script."""
    return inline_assets(_PACKAGE, "page")["script_hash"]


def _failed(check: Check) -> bool:
    # A page that answers and has never shown a time is not broken.
    return bool(check.error) and not (check.error == "D" and check.record.shown_time is None)


def _groups(checks: Sequence[Check], words: Wording, zone: ZoneInfo, now: datetime) -> list[_Group]:
    today = now.astimezone(zone).date()
    dated: list[tuple[datetime, _Entry]] = []
    undated, failures = [], []
    for check, place in zip(checks, _places(checks), strict=True):
        changes, record = check.latest_changes, check.record
        if _failed(check):
            failures.append(_failure(check, place, words, zone))
            if not changes or now - changes[0].noticed > _KEPT_FOR_UNREAD:
                continue
        if time := changes[0].noticed if changes else record.shown_time:
            filed = time.astimezone(zone)
            dated.append((filed, entry := _update(check, place, filed, words)))
        else:
            note = words.say("pending") if check.is_pending else ""
            undated.append(entry := _entry(check, place, words, note))
        entry.new = check.changed
        entry.changes = [
            _shown_change(check, change, zone, now)
            for change in changes
            if change is changes[0] or now - change.noticed <= _KEPT_FOR_UNREAD
        ]
    days: dict[date, list[_Entry]] = {}
    for filed, entry in sorted(dated, key=lambda pair: pair[0].timestamp(), reverse=True):
        days.setdefault(filed.date(), []).append(entry)
    groups = []
    for day, entries in days.items():
        name, written = words.relative_day(day, today), words.day(day, today)
        groups.append(_Group(f"d{day}", name or written, written if name else "", entries))
    groups.append(_Group("undated", words.say("undated"), "", undated))
    groups.append(_Group("failures", words.say("failures"), "", failures))
    return [group for group in groups if group.entries]


def _places(checks: Sequence[Check]) -> list[str]:
    """Each page's host, with the path where the title and the host would fit another page too."""
    looks = [(_title(check), _host(check.target.public_url)) for check in checks]
    counts = Counter(looks)
    return [
        readable_url(check.target.public_url.partition("://")[2])
        if host and counts[title, host] > 1
        else host
        for check, (title, host) in zip(checks, looks, strict=True)
    ]


def _title(check: Check) -> str:
    return check.title or readable_url(check.target.name)


def _entry(check: Check, place: str, words: Wording, *facts: str) -> _Entry:
    target, record = check.target, check.record
    message = hide_credentials(check.message or "")
    entry = _Entry(
        title=_title(check),
        link=target.public_url if place else "",
        comment=target.plain_comment,
        facts=" · ".join(filter(None, [check.author, place, *facts])),
        needs_javascript=record.needs_javascript and not record.frames,
        frames=record.frames,
    )
    if _failed(check) or (check.error and message):
        entry.cause = words.failure(check.error or "E", message)
    elif message != record.warning:
        entry.cause = words.cause(message)
    if record.warning and not _failed(check):
        entry.warning = words.say("warning", words.cause(record.warning))
    return entry


def _update(check: Check, place: str, filed: datetime, words: Wording) -> _Entry:
    """`filed` is when its last change was noticed, or else the time that the page gives."""
    entry = _entry(check, place, words, _evidence(check, filed, words))
    if check.latest_changes or _has_clock(check):
        entry.clock, entry.stamp = f"{filed:%H:%M}", filed.isoformat(timespec="seconds")
    return entry


def _evidence(check: Check, filed: datetime, words: Wording) -> str:
    """With the page's own time, if that is not the one beside the entry."""
    record = check.record
    if record.last_modified is None or not check.latest_changes:
        return words.known_by(record)
    own = record.last_modified.astimezone(filed.tzinfo)
    written = f"{own:%Y-%m-%d}" if record.date_only else f"{own:%Y-%m-%d %H:%M}"
    if written == f"{filed:%Y-%m-%d %H:%M}":
        return words.known_by(record)
    return words.own_time(record, written)


def _shown_change(check: Check, change: Change, zone: ZoneInfo, now: datetime) -> _ShownChange:
    identity = ascii((check.target.public_url, change.noticed.timestamp(), change.diff))
    return _ShownChange(
        id=hashlib.sha256(identity.encode()).hexdigest()[:12],
        when=f"{change.noticed.astimezone(zone):%Y-%m-%d %H:%M}",
        text=mark_change(change),
        is_old=now - change.noticed > RECENT,
    )


def _failure(check: Check, place: str, words: Wording, zone: ZoneInfo) -> _Entry:
    record, facts = check.record, []
    if record.failing_since:
        facts.append(words.say("since", f"{record.failing_since.astimezone(zone):%Y-%m-%d %H:%M}"))
    if record.shown_time:
        form = "%Y-%m-%d %H:%M" if _has_clock(check) else "%Y-%m-%d"
        facts.append(words.say("last_known", record.shown_time.astimezone(zone).strftime(form)))
    entry = _entry(check, place, words, *facts)
    entry.error = check.error or "E"
    return entry


def _has_clock(check: Check) -> bool:
    return check.record.shows_first_seen or not check.record.date_only


def _host(url: str) -> str:
    try:
        return origin(url).partition("://")[2] if is_http(url) else ""
    except MalformedUrlError:
        return ""
