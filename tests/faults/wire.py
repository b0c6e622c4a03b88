"""A server on loopback that misbehaves below HTTP, and the ways in which it can."""

import gzip
import itertools
import socket
import socketserver
import struct
import threading
import time
import zlib
from contextlib import suppress
from functools import reduce

import brotli

from tests.support.server import page

RESET = object()
PAGE = page("whole", text="A sentence that goes on for a while. " * 200).encode()


def head(*lines, status=200, type="text/html"):
    lines = (f"HTTP/1.1 {status} X", f"Content-Type: {type}", "Connection: close", *lines)
    return "".join(f"{line}\r\n" for line in lines).encode("latin-1")


def whole(body, *lines, **options):
    body = body.encode() if isinstance(body, str) else body
    return [head(f"Content-Length: {len(body)}", *lines, "", **options), body]


def packed(body, encoding):
    return whole(body, f"Content-Encoding: {encoding}")


def endless(start, piece, pause=0):
    def pieces():
        yield start
        for each in itertools.repeat(piece):
            time.sleep(pause)
            yield each

    return pieces


def broken_answers(limit):
    """By name, answers that hold no page. The bombs unpack to more than `limit` bytes."""
    chunked = head("Transfer-Encoding: chunked", "")
    bomb = gzip.compress(b" " * 4 * limit)
    return {
        "reset": [RESET],
        "reset-in-body": [whole(PAGE)[0], PAGE[:999], RESET],
        "reset-without-length": [head(""), PAGE[:999], RESET],
        "nothing": [],
        "not-http": [b"SSH-2.0-server\r\n\x00\xff\r\n"],
        "short-head": [head()],
        "short-body": [whole(PAGE)[0], PAGE[:999]],
        "short-chunks": [chunked, b"5\r\nhello\r\n"],
        "bad-chunk": [chunked, b"5\r\nhello\r\nzz\r\n"],
        "bad-length": [head("Content-Length: many", ""), PAGE],
        "two-lengths": whole(PAGE, "Content-Length: 5"),
        "huge-length": [head(f"Content-Length: {10**30}", ""), PAGE],
        "endless-body": endless(head(""), b"x" * 65536),
        "endless-chunks": endless(chunked, b"8000\r\n" + b"x" * 0x8000 + b"\r\n"),
        "endless-trailers": endless(chunked + b"0\r\n", b"X: y\r\n" * 999),
        "endless-headers": endless(head(), b"X-More: " + b"y" * 8000 + b"\r\n"),
        "endless-folding": endless(head("X-More: y"), b" " + b"y" * 8000 + b"\r\n"),
        "endless-header": endless(head() + b"X-Long: ", b"y" * 8000),
        "endless-continue": endless(b"", b"HTTP/1.1 100 Continue\r\n\r\n" * 50),
        "silence": endless(b"", b"", pause=0.2),
        "slow-head": endless(head(), b"x", pause=0.2),
        "slow-body": endless(head(""), b"x", pause=0.2),
        "gzip-bomb": packed(bomb, "gzip"),
        "deflate-bomb": packed(zlib.compress(b" " * 4 * limit), "deflate"),
        "nested-bomb": packed(gzip.compress(bomb), "gzip, gzip"),
        "not-gzip": packed(PAGE, "gzip"),
        "not-deflate": packed(PAGE, "deflate"),
        "not-brotli": packed(PAGE, "br"),
        "not-zstd": packed(PAGE, "zstd"),
        "short-gzip": packed(gzip.compress(PAGE)[:-40], "gzip"),
        "short-deflate": packed(zlib.compress(PAGE)[:-40], "deflate"),
        "short-brotli": packed(brotli.compress(PAGE)[:-9], "br"),
        "brotli-bomb": packed(brotli.compress(b" " * 4 * limit, quality=1), "br"),
        "many-layers": packed(
            reduce(lambda body, _: gzip.compress(body), range(9), PAGE), "gzip," * 9
        ),
        "loop": whole("", "Location: loop", status=302),
    }


class Wire(socketserver.ThreadingTCPServer):
    """`routes` maps a path to the pieces of an answer, or to a function that gives them."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, routes, host="127.0.0.1"):
        super().__init__((host, 0), _Handler)
        self.routes = routes
        self.origin = f"http://{host}:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def url(self, path="/"):
        return self.origin + path

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(OSError, IndexError):
            path = self.rfile.readline().decode().split()[1]
            while self.rfile.readline().strip():
                pass
            route = self.server.routes.get(path, whole("", status=404))
            for piece in route() if callable(route) else route:
                if piece is RESET:
                    self.reset()
                    break
                self.connection.sendall(piece)
                if piece == b"" and callable(route) and self.client_has_left():
                    break

    def client_has_left(self):
        with suppress(BlockingIOError):
            return not self.connection.recv(1, socket.MSG_DONTWAIT)

    def reset(self):
        time.sleep(0.05)  # a reset discards what the client has not read yet
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.rfile.close()
        self.connection.close()
