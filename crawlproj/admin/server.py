"""Serves the admin page with waitress, and sets its password from the terminal."""

import signal
import socket
import sys
from getpass import getpass

from waitress.server import create_server

from crawlproj.admin.keeper import SHORTEST_PASSWORD, Keeper, RefusedError
from crawlproj.admin.settings import AdminSettings
from crawlproj.admin.wsgi import build_app
from crawlproj.antenna.config.sources import MAX_CONFIG_BYTES
from crawlproj.utils.errors import InputError, RunError

_THREADS = 8


def serve(settings: AdminSettings) -> None:
    keeper, options = Keeper(), settings.options
    listener = _listen(options.host, options.port)
    server = create_server(
        build_app(settings, keeper),
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=2 * MAX_CONFIG_BYTES,  # so that the page can word the refusal
        ident="crawlproj",
    )
    host, port = listener.getsockname()[:2]
    local = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    lines = [f"The admin page is at {local} (Ctrl-C stops it)."]
    if token := keeper.token:
        lines.append(f"Set the first password at {options.url or local}?token={token}")
    if not host.startswith(("127.", "::1")):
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


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise RunError(f"cannot listen on {host} port {port}: {cause}") from error
