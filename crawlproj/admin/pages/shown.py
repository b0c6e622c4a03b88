"""How the templates write times, addresses and failures."""

from datetime import datetime

from flask import Flask

from crawlproj.admin.pages.context import context
from crawlproj.admin.pages.language import wording
from crawlproj.antenna.checking.check import Check, Record
from crawlproj.antenna.config.headers import header_names
from crawlproj.antenna.config.model import without_login
from crawlproj.antenna.publish.marking import mark_change
from crawlproj.utils.text import hide_credentials, printable
from crawlproj.web.readable import readable_url
from crawlproj.web.urls import is_http


def install(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.tests["http"] = is_http
    app.jinja_env.filters.update(
        clock=_clock,
        updated=_updated,
        known_by=_known_by,
        failure=_failure,
        mark_change=mark_change,
        readable_url=readable_url,
        header_names=header_names,
        without_login=without_login,
        printable=printable,
    )


def _clock(time: datetime, with_zone: bool = False) -> str:
    local = time.astimezone(context().settings.zone)
    return f"{local:%Y-%m-%d %H:%M %Z}" if with_zone else f"{local:%Y-%m-%d %H:%M}"


def _updated(record: Record) -> str:
    if record.shown_time is None:
        return wording().say("undated")
    written = _clock(record.shown_time)
    return written if record.shows_first_seen or not record.date_only else written.split()[0]


def _known_by(record: Record) -> str:
    return wording().known_by(record)


def _failure(check: Check) -> str:
    return wording().failure(check.error or "E", hide_credentials(check.message or ""))
