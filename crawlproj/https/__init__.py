"""Scrapy's HTTPS handler, with one store of trusted certificates for the whole run."""

import os
import sys
from typing import Any

from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer


class HttpsDownloadHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if sys.platform in ("darwin", "win32"):  # where OpenSSL finds no certificates by itself
            import certifi

            os.environ.setdefault("SSL_CERT_FILE", certifi.where())
        self._contextFactory = _OneContext(self._contextFactory)  # type: ignore[assignment]


@implementer(IPolicyForHTTPS)
class _OneContext:
    """Twisted parses every trusted certificate anew for each connection, which takes 8 ms.

    The host's name is still checked for each one.
    """

    def __init__(self, policy: Any) -> None:
        self._policy = policy
        self._first: Any = None

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:  # noqa: N802
        # Not a public name: a Twisted without it gets the slow way.
        if connect := getattr(self._first, "_createConnection", None):
            return type(self._first)(connect, hostname.decode("ascii"))
        self._first = self._policy.creatorForNetloc(hostname, port)
        return self._first
