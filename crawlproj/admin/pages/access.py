"""Signing in and out, and passwords. The guard leaves this blueprint open to everyone."""

from collections.abc import Callable

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from crawlproj.admin.keeper import RefusedError
from crawlproj.admin.pages.context import context
from crawlproj.admin.pages.language import say

blueprint = Blueprint("access", __name__)


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    guard = context().guard
    if guard.signed_in:
        return redirect(url_for("listing.home"), 303)
    password = request.form.get("password", "")
    if guard.has_password:
        return _form("sign_in", lambda: guard.sign_in(password))
    token = request.values.get("token", "").strip()
    return _form("first_password", lambda: guard.set_first_password(token, password))


@blueprint.route("/password", methods=["GET", "POST"])
def change_password() -> ResponseReturnValue:
    guard = context().guard
    if not guard.signed_in:
        if request.method == "POST":
            abort(403, "signed_out")
        return redirect(url_for(".sign_in"))

    def change() -> None:
        guard.change_password(request.form.get("old", ""), request.form.get("password", ""))
        flash(say("password_changed"), "good")

    return _form("change_password", change)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    context().guard.sign_out()
    return redirect(url_for(".sign_in"), 303)


def _form(purpose: str, attempt: Callable[[], object]) -> ResponseReturnValue:
    def page(**problems: str) -> str:
        return render_template("access.html", purpose=purpose, problems=problems)

    if request.method != "POST":
        return page()
    password = request.form.get("password", "")
    if request.form.get("again", password) != password:
        return page(again=say("refused.mismatch")), 422
    try:
        attempt()
    except RefusedError as error:
        if error.code == "too_many":
            seconds = error.seconds
            return page(all=say("refused.too_many", seconds)), 429, {"Retry-After": str(seconds)}
        is_old = error.code == "wrong_password" and purpose == "change_password"
        field = "token" if error.code == "wrong_token" else "old" if is_old else "password"
        status = 422 if error.code == "too_short" else 403
        return page(**{field: say(f"refused.{error.code}")}), status
    return redirect(session.pop("wanted", None) or url_for("listing.home"), 303)
