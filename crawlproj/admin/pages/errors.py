"""Every refusal is a page that says what to do."""

from flask import Flask, g, render_template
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
    # Without an antenna the error is about the password file, whose path stays private.
    key, cause = ("error.file", cause_of(error)) if "antenna" in g else ("error.keeper", "")
    return render_template("error.html", key=key, cause=cause), 409
