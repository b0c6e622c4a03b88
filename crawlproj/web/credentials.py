"""Secrets that are meant for one origin."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field

from crawlproj.web import urls


@dataclass(frozen=True)
class Credentials:
    origin: str
    headers: Mapping[str, str] = field(repr=False)

    @classmethod
    def of(cls, url: str, headers: Mapping[str, str] | None = None) -> "Credentials | None":
        """The user name and password in a URL as Basic authentication, with any other headers."""
        secrets = dict(headers or {})
        if login := urls.credentials(url):
            secrets["Authorization"] = f"Basic {b64encode(':'.join(login).encode()).decode()}"
        return cls(urls.origin(url), secrets) if secrets else None

    def belong_to(self, url: str) -> bool:
        return urls.origin(url) == self.origin
