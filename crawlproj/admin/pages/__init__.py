"""The admin's pages. Access is checked in guard.py."""

from flask import Flask

from crawlproj.admin.guard import Guard
from crawlproj.admin.pages import (
    access,
    checking,
    drafts,
    entries,
    errors,
    history,
    language,
    listing,
    opml,
    published,
    scheduling,
    settings_screen,
    several,
    shown,
)
from crawlproj.admin.pages.context import Context
from crawlproj.admin.settings import AdminSettings


def install(app: Flask, settings: AdminSettings, guard: Guard) -> None:
    context = Context(settings, guard)
    context.install(app)
    scheduling.install(app, context.antennas.values())
    language.install(app)
    shown.install(app)
    errors.install(app)
    drafts.install(app, guard)
    screens = access, listing, entries, several, history, checking, opml, settings_screen, published
    for module in screens:
        app.register_blueprint(module.blueprint)
