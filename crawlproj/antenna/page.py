"""The antenna's index.html."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from importlib.resources import files
from pathlib import Path
from zoneinfo import ZoneInfo

from crawlproj.antenna.check import Check
from crawlproj.antenna.wording import Wording
from crawlproj.errors import InputError
from crawlproj.text import hide_credentials, xml_safe
from crawlproj.web.urls import MalformedUrlError, is_http, origin

_OUR_MARK = b'<meta name="generator" content="crawlproj antenna">'
_OPEN_LINES = 3


@dataclass(slots=True)
class _Entry:
    title: str
    link: str
    comment: str
    facts: str
    new: bool
    needs_javascript: bool
    clock: str = ""
    stamp: str = ""
    error: str = ""
    cause: str = ""
    added: Sequence[str] = ()
    removed: Sequence[str] = ()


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
        and _OUR_MARK not in index.read_bytes()
    ):
        raise InputError(f"{index} was not written by an antenna; choose another output_dir")


def render_page(
    checks: Sequence[Check], *, title: str, zone: ZoneInfo, now: datetime, language: str
) -> bytes:
    from jinja2 import Environment, StrictUndefined

    words = Wording(language)
    style, script = _asset("page.css"), _asset("page.js")
    environment = Environment(autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    page = environment.from_string(_asset("index.html")).render(
        title=title,
        language=language,
        say=words.say,
        checked=f"{now.astimezone(zone):%Y-%m-%d %H:%M %Z}",
        total=len(checks),
        changed=sum(check.changed for check in checks),
        failed=sum(map(_failed, checks)),
        groups=_groups(checks, words, zone, now.astimezone(zone).date()),
        open_lines=_OPEN_LINES,
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
    )
    return xml_safe(page).encode()


def _failed(check: Check) -> bool:
    # A page that answers and has never shown a time is not broken.
    return bool(check.error) and not (check.error == "D" and check.record.shown_time is None)


def _groups(checks: Sequence[Check], words: Wording, zone: ZoneInfo, today: date) -> list[_Group]:
    dated: list[tuple[datetime, Check]] = []
    undated, failures = [], []
    for check in checks:
        if _failed(check):
            failures.append(_failure(check, words, zone))
        elif time := check.record.shown_time:
            dated.append((time, check))
        else:
            undated.append(_entry(check))
    days: dict[date, list[_Entry]] = {}
    for time, check in sorted(dated, key=lambda pair: pair[0], reverse=True):
        local = time.astimezone(zone)
        days.setdefault(local.date(), []).append(_update(check, local, words))
    groups = []
    for day, entries in days.items():
        name, written = words.relative_day(day, today), words.day(day, today)
        groups.append(_Group(f"d{day}", name or written, written if name else "", entries))
    groups.append(_Group("undated", words.say("undated"), "", undated))
    groups.append(_Group("failures", words.say("failures"), "", failures))
    return [group for group in groups if group.entries]


def _entry(check: Check, *facts: str) -> _Entry:
    target, record = check.target, check.record
    host = _host(target.public_url)
    return _Entry(
        title=target.plain_title or record.title or target.name,
        link=target.public_url if host else "",
        comment=target.plain_comment,
        facts=" · ".join(filter(None, [target.plain_author or record.author, host, *facts])),
        new=check.changed,
        needs_javascript=record.needs_javascript,
    )


def _update(check: Check, local: datetime, words: Wording) -> _Entry:
    record = check.record
    known_by = words.say("via", record.source) if record.source else words.evidence(record.evidence)
    entry = _entry(check, known_by)
    if _has_clock(check):
        entry.clock, entry.stamp = f"{local:%H:%M}", local.isoformat(timespec="seconds")
    if record.changes:
        entry.added, entry.removed = record.changes[-1].added, record.changes[-1].removed
    return entry


def _failure(check: Check, words: Wording, zone: ZoneInfo) -> _Entry:
    record, facts = check.record, []
    if record.failing_since:
        facts.append(words.say("since", f"{record.failing_since.astimezone(zone):%Y-%m-%d %H:%M}"))
    if record.shown_time:
        form = "%Y-%m-%d %H:%M" if _has_clock(check) else "%Y-%m-%d"
        facts.append(words.say("last_known", record.shown_time.astimezone(zone).strftime(form)))
    entry = _entry(check, *facts)
    entry.error = check.error or "E"
    label, cause = words.error(entry.error), words.cause(hide_credentials(check.message or ""))
    entry.cause = label if cause.lower() in ("", label.lower()) else f"{label}: {cause}"
    return entry


def _has_clock(check: Check) -> bool:
    return check.record.shows_first_seen or not check.record.date_only


def _host(url: str) -> str:
    try:
        return origin(url).partition("://")[2] if is_http(url) else ""
    except MalformedUrlError:
        return ""


def _asset(name: str) -> str:
    return files("crawlproj.antenna").joinpath("templates").joinpath(name).read_text("utf-8")


def _hash(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
