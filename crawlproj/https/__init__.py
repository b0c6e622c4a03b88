"""Scrapy's HTTPS handler, with trusted certificates on every system."""

import os
import sys

from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler


class HttpsDownloadHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if sys.platform in ("darwin", "win32"):  # where OpenSSL finds no certificates by itself
            import certifi

            os.environ.setdefault("SSL_CERT_FILE", certifi.where())
