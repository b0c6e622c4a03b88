"""Serves the search page with waitress, or else with the standard library's server."""

import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from socketserver import ThreadingMixIn
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer
from wsgiref.types import WSGIApplication

from crawlproj.search.web.app import create_app
from crawlproj.web.serving import is_loopback, listen, url_of

_THREADS = 8


class SearchServer:
    """Holds the port from the moment that it is made, and answers once it runs."""

    def __init__(self, index: str, host: str, port: int) -> None:
        self._listener = listen(host, port)
        self.is_loopback, self.url = is_loopback(self._listener), url_of(self._listener)
        # On a network, visitors may know this machine by any name.
        self._app = create_app(index, None if self.is_loopback else ["*"])

    def run(self, announce: Callable[[], None]) -> None:
        """Until Ctrl-C or SIGTERM. Either ends it cleanly from the moment of `announce`."""
        prepare = _waitress if find_spec("waitress") else _wsgiref
        with self._listener, suppress(KeyboardInterrupt):
            serve = prepare(self._app, self._listener)
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.default_int_handler)
            announce()
            serve()


def _waitress(app: WSGIApplication, listener: socket.socket) -> Callable[[], None]:
    from waitress.server import create_server

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no fault
    return create_server(
        app, sockets=[listener], threads=_THREADS, max_request_body_size=2**16, ident="crawlproj"
    ).run


def _wsgiref(app: WSGIApplication, listener: socket.socket) -> Callable[[], None]:
    server = _ThreadingServer(listener)
    server.set_app(app)
    return server.serve_forever


class _ThreadingServer(ThreadingMixIn, WSGIServer):
    daemon_threads = True

    def __init__(self, listener: socket.socket) -> None:
        # Its own binding would ask DNS for this machine's name.
        super().__init__(listener.getsockname(), _QuietHandler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.server_name, self.server_port = listener.getsockname()[:2]
        self.setup_environ()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError | TimeoutError):
            super().handle_error(request, client_address)


class _QuietHandler(WSGIRequestHandler):
    timeout = 30  # browsers open connections that they never use

    def log_message(self, format: str, *args: Any) -> None:
        pass
