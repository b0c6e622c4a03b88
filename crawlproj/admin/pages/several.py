"""Changes to several entries at once."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from crawlproj.admin.editing import ConflictError, FieldError
from crawlproj.admin.pages.antenna import Antenna
from crawlproj.admin.pages.context import chosen
from crawlproj.admin.pages.form import Form
from crawlproj.admin.pages.language import say
from crawlproj.admin.pages.rows import Row
from crawlproj.admin.pages.saving import (
    announce,
    list_place,
    tell,
    to_list,
    update_published,
    worded,
)
from crawlproj.antenna.config.model import without_login
from crawlproj.antenna.markup import as_typed

# Messages travel in a cookie, which holds 4 KB.
_MOST_NAMED = 8

blueprint = Blueprint("several", __name__, url_prefix="/<antenna_id>")
blueprint.add_app_template_global(list_place)
blueprint.add_app_template_filter(as_typed)


@blueprint.post("/chosen")
def change(antenna_id: str) -> ResponseReturnValue:
    antenna = chosen(antenna_id)
    view, action = antenna.view(), request.form.get("action", "")
    if action not in ("ask", "delete", "private", "public"):
        abort(400)
    ids, version = set(request.form.getlist("row")), view.snapshot.version
    rows = [row for row in view.rows if row.id in ids]
    is_stale = request.form.get("version") != version
    try:
        if not rows:
            tell(say("already_deleted" if ids else "chosen.none"), "good" if ids else "warning")
        elif action == "ask" or (action == "delete" and is_stale):
            problem = say("conflict_delete") if action == "delete" else ""
            page = render_template(
                "delete_chosen.html", rows=rows, version=version, problem=problem
            )
            return page, 409 if problem else 200
        elif action == "delete":
            saved = antenna.file.delete_all(version, [row.entry.index for row in rows])
            return announce(antenna, saved, say("done.delete", len(rows)))
        elif action == "public" and is_stale:
            raise ConflictError
        else:
            return _set_private(antenna, version, rows, action)
    except ConflictError:
        if action == "delete" and not any(map(antenna.view().find, ids)):  # a double click
            tell(say("already_deleted"), "good")
        else:
            tell(say("chosen.conflict"), "warning")
    except FieldError as error:
        tell(worded(error.problems[0]), "bad")
    return to_list(antenna)


@blueprint.post("/republish")
def retry(antenna_id: str) -> ResponseReturnValue:
    update_published(antenna := chosen(antenna_id))
    return to_list(antenna)


def add_pages(antenna: Antenna, form: Form, version: str, urls: list[str]) -> Response | None:
    """None if every address was skipped. The form then says why."""
    saved, skipped = antenna.file.add_pages(version, urls, form.fields)
    notes = [say("skipped", without_login(url)[:100], worded(why)) for url, why in skipped]
    if len(notes) > _MOST_NAMED:
        notes[_MOST_NAMED:] = [say("skipped_more", len(notes) - _MOST_NAMED)]
    if not saved.added:
        form.problems["URI"] = " ".join([say("none_added"), *notes])
        return None
    last = len(saved.snapshot.entries) - 1
    response = announce(antenna, saved, say("added_many", saved.added), last)
    for note in notes:
        tell(note, "warning")
    return response


def _set_private(antenna: Antenna, version: str, rows: list[Row], action: str) -> Response:
    indexes = [row.entry.index for row in rows if row.entry.kind == "PAGE"]
    saved = antenna.file.set_private(version, indexes, is_private=action == "private")
    targets = [saved.snapshot.entries[index].target for index in indexes]
    kept = sum(target.private for target in targets if target and action == "public")
    response = announce(antenna, saved, say(f"done.{action}", len(indexes) - kept))
    if kept:
        tell(say("still_private", kept), "warning")
    return response
