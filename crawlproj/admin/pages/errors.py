"""Every refusal is a page that says what to do."""

from flask import Flask, g, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from crawlproj.admin.pages.words import WORDS
from crawlproj.utils.errors import InputError, RunError

FILE_ERRORS = (InputError, RunError, OSError)


def install(app: Flask) -> None:
    app.register_error_handler(HTTPException, _refused)
    for kind in FILE_ERRORS:
        app.register_error_handler(kind, _unusable)


def cause_of(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or str(error)
    return str(g.antenna.discreet(cause)) if "antenna" in g else cause


def _refused(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    keys = (f"error.{error.description}", f"error.{status}", "error.other")
    key = next(key for key in keys if key in WORDS)
    # With a refused Host header, Flask cannot build our URLs.
    template = "bare_error.html" if key == "error.host" else "error.html"
    allowed = error.valid_methods if isinstance(error, MethodNotAllowed) else None
    headers = {"Allow": ", ".join(allowed)} if allowed else {}
    return render_template(template, key=key, status=status), status, headers


def _unusable(error: Exception) -> ResponseReturnValue:
    if "antenna" in g:
        return render_template("error.html", key="error.file", cause=cause_of(error)), 409
    # It is about the password file, whose path is for the operator and not for a stranger.
    print(f"crawlproj admin: {error}", file=request.environ["wsgi.errors"])
    # The usual page would read that file again, to see who is signed in.
    return render_template("bare_error.html", key="error.keeper"), 409
