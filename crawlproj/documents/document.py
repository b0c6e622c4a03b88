"""What was fetched, free of any HTTP library."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from crawlproj.documents.media import HTML_TYPES as HTML_TYPES
from crawlproj.documents.media import true_type
from crawlproj.utils.times import parse_http_date
from crawlproj.web.decoding import Decoded, decode
from crawlproj.web.robots import header_directives
from crawlproj.web.urls import MalformedUrlError, is_http, normalize, resolve

_REDIRECTS = frozenset({301, 302, 303, 307, 308})


def declared_type(content_type: str) -> str:
    """A Content-Type header without its parameters."""
    return re.split("[;,]", content_type, maxsplit=1)[0].strip().lower()


@dataclass
class Document:
    """One answer of a server: its URLs, status, headers and bytes.

    The text and the media type are worked out once, when first asked for.
    """

    url: str
    status: int
    # Names in lower case; values decoded as Latin-1, so that no byte is lost.
    headers: dict[str, list[str]] = field(default_factory=dict)
    body: bytes = b""
    # Where the request went before any redirect. By default it is `url`.
    requested_url: str = ""
    # The body is what a browser made of the answer.
    is_rendered: bool = False

    def __post_init__(self) -> None:
        self.requested_url = self.requested_url or self.url

    @classmethod
    def from_bytes(cls, body: bytes, content_type: str, url: str = "") -> "Document":
        return cls(url, 200, {"content-type": [content_type]}, body)

    @property
    def is_html(self) -> bool:
        return self.media_type in HTML_TYPES

    @cached_property
    def media_type(self) -> str:
        """The declared type, unless the body shows whether it is a page or a document."""
        return true_type(declared_type(self.content_type), self.body, self.url)

    @cached_property
    def decoded(self) -> Decoded:
        return decode(self.body, self.content_type)

    @property
    def text(self) -> str:
        return self.decoded.text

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
