"""What every request must pass before a page sees it."""

import ipaddress
import secrets
from collections.abc import Collection
from urllib.parse import quote, urlsplit

from flask import Flask, abort, redirect, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from werkzeug import Response

from crawlproj.admin.keeper import SIGNED_IN_FOR, Keeper, same_secret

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


class Guard:
    """Checks each request's Host, sign-in and CSRF token before a page sees it."""

    def __init__(self, app: Flask, keeper: Keeper, host_names: Collection[str]) -> None:
        self._keeper = keeper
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
        _enter(self._keeper.set_first_password(token, password))

    def sign_in(self, password: str) -> None:
        _enter(self._keeper.sign_in(password))

    def change_password(self, old: str, new: str) -> None:
        _enter(self._keeper.change_password(old, new))

    def sign_out(self) -> None:
        self._keeper.sign_out(session.pop("sign_in", ""))
        session.pop("csrf", None)

    def _check(self) -> Response | None:
        if not self._is_own_host(request.headers.get("Host", "")):
            abort(400, "host")
        is_open = request.blueprint == "access" or request.endpoint == "static"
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

    def _is_own_host(self, header: str) -> bool:
        """Against DNS rebinding, which needs a host name: an IP address is always safe."""
        try:
            name = urlsplit(f"//{header}").hostname or ""
            if name.rstrip(".") not in self._host_names:
                ipaddress.ip_address(name)
        except ValueError:
            return False
        return "@" not in header


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def csrf_token() -> str:
    return str(session.setdefault("csrf", secrets.token_urlsafe()))


def _enter(sign_in: str) -> None:
    session["sign_in"], session.permanent = sign_in, True
    session.pop("csrf", None)  # a token from before the sign-in may be known to others


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response
