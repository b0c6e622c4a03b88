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
            secrets["Authorization"] = basic_authorization(*login)
        return cls(urls.origin(url), secrets) if secrets else None

    @property
    def origins(self) -> set[str]:
        """Its own, and the same server's over https, where a redirect may send a visitor."""
        has_port = self.origin.rpartition(":")[2].isdigit()
        return {self.origin, self.origin if has_port else self.origin.replace("http:", "https:", 1)}

    def belong_to(self, url: str) -> bool:
        return urls.origin(url) in self.origins


def basic_authorization(user: str, password: str) -> str:
    return f"Basic {b64encode(f'{user}:{password}'.encode()).decode()}"
