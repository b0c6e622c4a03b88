"""A server on loopback that records POST requests."""

import json
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Post = namedtuple("Post", "path headers body")


class Webhook:
    """Set `status` to refuse. `posts` holds every call, `payloads` the JSON of accepted ones."""

    def __init__(self, *, tls=None):
        self.status = 204
        self.posts = []
        self.payloads = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.webhook = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/hooks/secret-token"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        webhook = self.server.webhook
        body = self.rfile.read(int(self.headers["Content-Length"]))
        webhook.posts.append(Post(self.path, self.headers, body))
        if webhook.status < 300:
            webhook.payloads.append(json.loads(body))
        self.send_response(webhook.status)
        if 300 <= webhook.status < 400:
            self.send_header("Location", "/moved")
        self.end_headers()

    def log_message(self, *args):
        pass
