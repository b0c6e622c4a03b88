"""Runs the antenna, and tells how far it has come."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from crawlproj.admin.pages.context import chosen
from crawlproj.admin.pages.language import say

blueprint = Blueprint("checking", __name__, url_prefix="/<antenna_id>/check")


@blueprint.route("", methods=["GET", "POST"])
def run(antenna_id: str) -> ResponseReturnValue:
    antenna = chosen(antenna_id)
    if request.method == "POST":
        if request.form.get("action") == "stop":
            antenna.runner.stop()
        elif not antenna.runner.start():
            flash(say("already_running"), "warning")
        return redirect(url_for(".run", antenna_id=antenna_id), 303)
    status = antenna.runner.status()
    view = antenna.view() if status.exit_status == 0 and not status.running else None
    return render_template("check.html", status=status, view=view)


@blueprint.get("/progress")
def progress(antenna_id: str) -> ResponseReturnValue:
    status = chosen(antenna_id).runner.status()
    return {
        "running": status.running,
        "done": status.done,
        "total": status.total,
        "text": say("progress", status.done, status.total),
    }
