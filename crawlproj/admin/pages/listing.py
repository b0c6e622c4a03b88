"""The antennas, and the entries of one."""

import unicodedata
from urllib.parse import unquote

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from crawlproj.admin.pages.antenna import Antenna
from crawlproj.admin.pages.context import chosen, context
from crawlproj.admin.pages.errors import FILE_ERRORS
from crawlproj.admin.pages.rows import Row, View
from crawlproj.admin.pages.unread import ReadMark, mark_read, read_mark_of
from crawlproj.antenna.checking.check import RECENT
from crawlproj.antenna.config.model import without_login

PAGE_SIZE = 100
_FOLDED = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
# Windows and other systems type these two differently.
_FOLDED |= {ord("\N{WAVE DASH}"): ord("~"), ord("\N{MINUS SIGN}"): ord("-")}

blueprint = Blueprint("listing", __name__)


@blueprint.get("/")
def home() -> ResponseReturnValue:
    antennas = list(context().antennas.values())
    if len(antennas) == 1:
        return redirect(url_for(".entries", antenna_id=antennas[0].id))
    return render_template("antennas.html", views=[(each, _view(each)) for each in antennas])


@blueprint.get("/<antenna_id>/")
def entries(antenna_id: str) -> ResponseReturnValue:
    view = chosen(antenna_id).view()
    query = request.args.get("q", "").strip()
    read_mark = read_mark_of(antenna_id, view)
    tabs = _tabs(view, read_mark)
    show = wish if (wish := request.args.get("show", "")) in tabs else "all"
    rows = tabs[show]
    if words := _fold(query).split():
        rows = [row for row in rows if _matches(row, words)]
    last_page = max(1, -(-len(rows) // PAGE_SIZE))
    page = min(max(1, request.args.get("page", 1, type=int)), last_page)
    ids = [row.id for row in rows]
    if (saved := request.args.get("saved")) in ids:
        page = ids.index(saved) // PAGE_SIZE + 1
    place = {"q": query, "show": show != "all" and show, "page": page > 1 and page}
    return render_template(
        "entries.html",
        place={name: value for name, value in place.items() if value},
        view=view,
        rows=rows[(page - 1) * PAGE_SIZE : page * PAGE_SIZE],
        found=len(rows),
        query=query,
        show=show,
        tabs=tabs,
        read_mark=read_mark,
        unread=sum(len(read_mark.unread(row)) for row in tabs["unread"]),
        page=page,
        last_page=last_page,
    )


@blueprint.post("/<antenna_id>/read")
def read(antenna_id: str) -> ResponseReturnValue:
    """The form names the last change that its list knew, so later ones stay unread."""
    mark_read(antenna_id, chosen(antenna_id).view(), request.form.get("until", 0.0, type=float))
    return redirect(url_for(".entries", antenna_id=antenna_id), 303)


def _tabs(view: View, read_mark: ReadMark) -> dict[str, list[Row]]:
    rows = view.latest_first
    recent = (view.checked - RECENT).timestamp() if view.checked else 0
    return {
        "all": rows,
        "unread": [row for row in rows if read_mark.unread(row)],
        "changed": [row for row in rows if row.noticed > min(recent, read_mark.read_until)],
        "failing": [row for row in rows if row.failing],
        "remotes": [row for row in rows if row.entry.kind == "REMOTE"],
    }


def _view(antenna: Antenna) -> View | None:
    try:
        return antenna.view()
    except FILE_ERRORS:
        return None


def _matches(row: Row, words: list[str]) -> bool:
    fields = row.entry.fields
    texts = [row.name, row.title, row.url, without_login(fields.get("VIRTUAL", ""))]
    texts += [unquote(text) for text in texts if "%" in text]
    texts += [line for change in row.changes[:1] for line in change.added]
    text = _fold(" ".join([*texts, fields.get("AUTHOR", ""), fields.get("COMMENT", "")]))
    return all(word in text for word in words)


def _fold(text: str) -> str:
    """As on the antenna's page: width, case and the kind of kana make no difference."""
    text = unicodedata.normalize("NFKC", text).lower()
    return text if text.isascii() else text.translate(_FOLDED)
