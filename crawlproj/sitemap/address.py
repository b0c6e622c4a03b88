"""The part of the web that one sitemap describes."""

import os
from urllib.parse import quote

from crawlproj.errors import InputError
from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.answer import extension_of
from crawlproj.web.urls import MalformedUrlError, normalize, origin, resolve


class Address:
    def __init__(self, url: str, options: SitemapOptions) -> None:
        self._options = options
        self.first_page = normalize(url)
        path = self.first_page.partition("?")[0]
        # With a root the address is that folder's, typed with or without its last slash.
        if options.root and not path.endswith("/") and extension_of(path) not in options.html:
            self.first_page = path = f"{path}/"
        self.base = path[: path.rfind("/") + 1]
        self.origin = origin(self.base)
        scheme, _, rest = self.base.partition("://")
        self._other_scheme = f"{'http' if scheme == 'https' else 'https'}://{rest}"

    def start_urls(self) -> list[str]:
        return [self._start_url(page) for page in self._options.start] or [self.first_page]

    def inside(self, url: str) -> str | None:
        """The URL as the sitemap would spell it, or None if it is elsewhere."""
        if url.startswith(self.base) or url == self.base[:-1]:
            return url
        if url.startswith(self._other_scheme):
            return self.base + url.removeprefix(self._other_scheme)
        return None

    def url_of(self, path: str) -> str:
        return self.base + quote(os.fsencode(path), safe="/!$&'()*+,;=:@")

    def plain_form(self, url: str) -> str:
        """Without a query or the name of the directory index."""
        folder, _, name = url.partition("?")[0].rpartition("/")
        return f"{folder}/{'' if name in self._options.directory_index else name}"

    def _start_url(self, page: str) -> str:
        try:
            url = self.inside(normalize(resolve(self.base, page.lstrip("/"))))
        except MalformedUrlError:
            url = None
        if url is None:
            raise InputError(f"{SitemapOptions.label('start')}: {page!r} is not below {self.base}")
        return url
