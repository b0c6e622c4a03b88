"""Serves folders on loopback, each in the place of an example host."""

import hashlib
import mimetypes
import re
from email.utils import formatdate
from http import HTTPStatus
from urllib.parse import unquote, urlsplit

from crawlproj.docroot import DocumentRoot
from tests.logins.members import Members
from tests.support.server import Answer, Server, redirect

_EXAMPLE_ORIGIN = re.compile(r"https://((?:[a-z]+\.)?example\.(?:com|org|net))\b")


class Sites:
    """example.com is the folder `site`, and members.example.com a site with a login form.

    Any other example host is a folder of its own name.
    """

    def __init__(self, folder):
        self._folder = folder
        self._servers = {}

    def to_real(self, text):
        return _EXAMPLE_ORIGIN.sub(lambda found: self._server(found[1]).origin, text)

    def to_shown(self, text):
        for host, server in self._servers.items():
            text = text.replace(server.origin, f"https://{host}")
            text = text.replace(urlsplit(server.origin).netloc, host)
        return text

    def close(self):
        for server in self._servers.values():
            server.close()

    def _server(self, host):
        if host not in self._servers:
            self._servers[host] = self._start(host)
        return self._servers[host]

    def _start(self, host):
        if host == "members.example.com":
            members = Members()
            members.password = "first flush"
            return members
        root = self._folder / ("site" if host == "example.com" else host)
        return Server(dict.fromkeys(("*", "/robots.txt"), lambda seen: _answer(root, seen.path)))


def _answer(root, target):
    path = urlsplit(target).path
    file = root / unquote(path).lstrip("/")
    if root.is_dir() and DocumentRoot(root).judge(path).status == HTTPStatus.FORBIDDEN:
        return Answer("forbidden", HTTPStatus.FORBIDDEN)
    if file.is_dir():
        if not path.endswith("/"):
            return redirect(f"{path}/")
        file /= "index.html"
    if not file.is_file():
        return Answer("not found", HTTPStatus.NOT_FOUND)
    body = file.read_bytes()
    headers = {
        "ETag": f'"{hashlib.sha256(body).hexdigest()[:8]}"',
        "Last-Modified": formatdate(file.stat().st_mtime, usegmt=True),
    }
    return Answer(body, headers=headers, type=mimetypes.guess_type(file)[0])
