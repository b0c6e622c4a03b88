"""Serves the admin page with waitress, and sets its password from the terminal."""

import signal
import sys
from getpass import getpass

from waitress.server import create_server

from crawlproj.admin.keeper import SHORTEST_PASSWORD, Keeper, RefusedError
from crawlproj.admin.settings import AdminSettings
from crawlproj.admin.wsgi import build_app
from crawlproj.antenna.config.sources import MAX_CONFIG_BYTES
from crawlproj.utils.errors import InputError
from crawlproj.web.serving import is_loopback, listen, url_of

_THREADS = 8


def serve(settings: AdminSettings) -> None:
    keeper, options = Keeper(), settings.options
    listener = listen(options.host, options.port)
    server = create_server(
        build_app(settings, keeper),
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=2 * MAX_CONFIG_BYTES,  # the app itself refuses smaller excesses
        ident="crawlproj",
    )
    local = url_of(listener)
    lines = [f"The admin page is at {local} (Ctrl-C stops it)."]
    if token := keeper.token:
        lines.append(f"Set the first password at {options.url or local}?token={token}")
    if not is_loopback(listener):
        lines.append("It speaks plain HTTP: on a network, put a proxy with TLS in front of it.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print("\n".join(lines), file=sys.stderr, flush=True)
    server.run()


def set_password() -> None:
    if not sys.stdin.isatty():
        password = sys.stdin.readline().rstrip("\r\n")
    elif (password := getpass("New password: ")) != getpass("Once more: "):
        raise InputError("the two passwords differ")
    try:
        Keeper().set_password(password)
    except RefusedError:
        raise InputError(f"a password needs {SHORTEST_PASSWORD} characters or more") from None
    print("The password is set, and everybody is signed out.", file=sys.stderr)
