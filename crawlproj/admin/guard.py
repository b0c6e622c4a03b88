"""What every request must pass before a page sees it."""

import hmac
import secrets
from collections.abc import Callable, Collection
from functools import partial
from http import HTTPStatus
from urllib.parse import quote

from flask import (
    Flask,
    abort,
    after_this_request,
    current_app,
    g,
    redirect,
    request,
    session,
    url_for,
)
from flask.sessions import SecureCookieSessionInterface
from werkzeug import Response

from crawlproj.admin.cookies import set_lasting_cookie
from crawlproj.admin.keeper import SIGNED_IN_FOR, Keeper, Visitor, same_secret
from crawlproj.web.serving import is_own_host

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
        "img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_READING = ("GET", "HEAD")
_BROWSER_COOKIE = "crawlproj_browser"


class Guard:
    """Checks each request's Host, sign-in and CSRF token before a page sees it."""

    def __init__(self, app: Flask, keeper: Keeper, host_names: Collection[str]) -> None:
        self._keeper = keeper
        self.on_lapsed_form: Callable[[], Response] | None = None
        """Answers, in place of its page, a form of ours whose sign-in has ended."""
        self._host_names = {"localhost", *(name.lower() for name in host_names)}
        app.secret_key = keeper.cookie_key
        app.session_interface = _Cookies()
        app.config.update(
            SESSION_COOKIE_NAME="crawlproj_admin",
            SESSION_COOKIE_HTTPONLY=True,
            SESSION_COOKIE_SAMESITE="Lax",
            SESSION_REFRESH_EACH_REQUEST=False,
            PERMANENT_SESSION_LIFETIME=SIGNED_IN_FOR,
        )
        app.before_request(self._check)
        app.after_request(_add_headers)
        app.add_template_global(csrf_token)

    @property
    def has_password(self) -> bool:
        return self._keeper.has_password

    @property
    def signed_in(self) -> bool:
        return self._keeper.is_signed_in(session.get("sign_in", ""))

    def set_first_password(self, token: str, password: str) -> None:
        self._enter(self._keeper.set_first_password(token, password, _visitor()))

    def sign_in(self, password: str) -> None:
        self._enter(self._keeper.sign_in(password, _visitor()))

    def change_password(self, old: str, new: str) -> None:
        self._enter(self._keeper.change_password(old, new, _visitor()))

    def sign_out(self) -> None:
        self._keeper.sign_out(session.pop("sign_in", ""))
        session.pop("csrf", None)

    def _enter(self, sign_in: str) -> None:
        session["sign_in"], session.permanent = sign_in, True
        # A token from before the sign-in may be known to others.
        session["csrf"] = _signed(secrets.token_urlsafe())
        secret = self._keeper.know_browser(_visitor().browser)
        after_this_request(partial(set_lasting_cookie, name=_BROWSER_COOKIE, value=secret))

    def _check(self) -> Response | None:
        if not is_own_host(request.headers.get("Host", ""), self._host_names):
            abort(400, "host")
        is_open = request.blueprint == "access" or request.endpoint == "static"
        if not is_open and self.on_lapsed_form and self._is_lapsed_form():
            return self.on_lapsed_form()
        if not is_open and not self.signed_in:
            if request.method not in _READING:
                abort(403, "signed_out")
            if request.endpoint and "text/html" in request.headers.get("Accept", ""):
                session["wanted"] = quote(request.script_root + request.path)
            return redirect(url_for("access.sign_in", token=request.args.get("token")))
        if request.method not in _READING and not same_secret(
            request.form.get("csrf", ""), csrf_token()
        ):
            abort(403, "csrf")
        return None

    def _is_lapsed_form(self) -> bool:
        """Only a sign-in gives a signed token, so no other site can send one."""
        if request.method in _READING:
            return False
        token = request.form.get("csrf", "")
        is_current = self.signed_in and same_secret(token, session.get("csrf", ""))
        return not is_current and same_secret(token, _signed(token.partition(".")[0]))


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def csrf_token() -> str:
    return str(session.setdefault("csrf", secrets.token_urlsafe()))


def _signed(token: str) -> str:
    key, message = str(current_app.secret_key).encode(), f"form {token}".encode(errors="replace")
    return f"{token}.{hmac.new(key, message, 'sha256').hexdigest()}"


def _visitor() -> Visitor:
    """X-Forwarded-For is not read: a proxy that does not set it passes on a stranger's own."""
    return Visitor(request.remote_addr or "", request.cookies.get(_BROWSER_COOKIE, ""))


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if request.endpoint != "static":
        # After no-store, Back would find a form empty, or refuse to show it.
        response.headers["Cache-Control"] = "private, no-cache" if g.get("has_form") else "no-store"
    if request.endpoint == "access.sign_out" and response.status_code < HTTPStatus.BAD_REQUEST:
        response.headers["Clear-Site-Data"] = '"cache"'
    return response
