"""What a server answered, free of any HTTP library."""

from dataclasses import dataclass, field
from datetime import datetime

from crawlproj.utils.times import parse_http_date
from crawlproj.web.robots import header_directives
from crawlproj.web.urls import MalformedUrlError, is_http, normalize, resolve

HTML_TYPES = ("text/html", "application/xhtml+xml")
_REDIRECTS = frozenset({301, 302, 303, 307, 308})


@dataclass(slots=True)
class Document:
    url: str
    status: int
    # Names in lower case; values decoded as Latin-1, so that no byte is lost.
    headers: dict[str, list[str]] = field(default_factory=dict)
    body: bytes = b""

    def header(self, name: str) -> str:
        return self.headers.get(name, [""])[-1].strip()

    @property
    def content_type(self) -> str:
        return self.header("content-type")

    @property
    def last_modified(self) -> datetime | None:
        return parse_http_date(self.header("last-modified"))

    @property
    def robots(self) -> frozenset[str]:
        return header_directives(self.headers.get("x-robots-tag", []))

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_redirect(self) -> bool:
        return self.status in _REDIRECTS

    def redirect_target(self) -> str | None:
        """Where a redirect leads, or None if that is no http(s) URL."""
        # As browsers do: bytes outside ASCII are escaped as they came, whatever their encoding.
        location = "".join(c if c < "\x80" else f"%{ord(c):02X}" for c in self.header("location"))
        try:
            target = resolve(self.url, location)
        except MalformedUrlError:
            return None
        return normalize(target) if location and is_http(target) else None
