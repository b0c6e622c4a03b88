"""Cookies as RFC 6265 has a browser keep and send them."""

import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from crawlproj.utils.times import parse_http_date

_LARGEST_COOKIE = 8192
_MOST_PER_DOMAIN = 180
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


@dataclass(frozen=True)
class Cookie:
    """The name and the value are bytes, held as Latin-1."""

    name: str
    value: str = field(repr=False)
    domain: str
    path: str = "/"
    for_subdomains: bool = False
    is_secure: bool = False
    expires: float | None = None

    @property
    def has_expired(self) -> bool:
        return self.expires is not None and self.expires <= time.time()

    @property
    def is_well_formed(self) -> bool:
        pair = self.name + self.value
        return 0 < len(pair) <= _LARGEST_COOKIE and not _CONTROL.search(pair)

    def is_for_host(self, host: str) -> bool:
        return host == self.domain or (self.for_subdomains and _is_below(host, self.domain))

    def is_for(self, url: str) -> bool:
        parts = urlsplit(url)
        host, path = parts.hostname or "", parts.path or "/"
        is_on_path = path == self.path or path.startswith(self.path.removesuffix("/") + "/")
        is_safe = not self.is_secure or parts.scheme == "https" or host == "localhost"
        return is_on_path and is_safe and self.is_for_host(host) and not self.has_expired


class CookieJar:
    """The cookies of one visitor."""

    def __init__(self, cookies: Iterable[Cookie] = ()) -> None:
        self._by_domain: dict[str, dict[tuple[str, str], Cookie]] = {}
        # Counts the fresh starts, so that a late answer to an old session is recognized.
        self.session = 0
        self.add(cookies)

    def __bool__(self) -> bool:
        return bool(self._by_domain)

    def all(self) -> list[Cookie]:
        return [cookie for kept in self._by_domain.values() for cookie in kept.values()]

    def restart(self, cookies: Iterable[Cookie]) -> None:
        self._by_domain.clear()
        self.session += 1
        self.add(cookies)

    def add(self, cookies: Iterable[Cookie]) -> None:
        for cookie in cookies:
            kept = self._by_domain.setdefault(cookie.domain, {})
            kept.pop((cookie.name, cookie.path), None)
            if not cookie.has_expired:
                kept[cookie.name, cookie.path] = cookie
            if len(kept) > _MOST_PER_DOMAIN:
                del kept[next(iter(kept))]

    def receive(self, url: str, set_cookie_headers: Iterable[str]) -> None:
        self.add(filter(None, (parse_set_cookie(line, url) for line in set_cookie_headers)))

    def for_url(self, url: str) -> list[Cookie]:
        labels = (urlsplit(url).hostname or "").split(".")
        domains = (self._by_domain.get(".".join(labels[at:]), {}) for at in range(len(labels)))
        found = [cookie for kept in domains for cookie in kept.values() if cookie.is_for(url)]
        return sorted(found, key=lambda cookie: -len(cookie.path))


def cookie_header(cookies: list[Cookie], given: str = "") -> str:
    """The cookies, after those of a `given` header that they do not replace."""
    names = {cookie.name for cookie in cookies}
    pairs = (pair.strip() for pair in given.split(";"))
    kept = [pair for pair in pairs if pair and pair.partition("=")[0] not in names]
    return "; ".join(kept + [f"{c.name}={c.value}" if c.name else c.value for c in cookies])


def parse_set_cookie(line: str, url: str) -> Cookie | None:
    """None if a browser would refuse it."""
    pair, *rest = line.split(";")
    name, _, value = pair.partition("=") if "=" in pair else ("", "", pair)
    attributes = {
        key.strip().lower(): text.strip() for key, _, text in (each.partition("=") for each in rest)
    }
    parts = urlsplit(url)
    host, domain = parts.hostname or "", attributes.get("domain", "").lower().removeprefix(".")
    if domain not in ("", host) and (not _is_below(host, domain) or _is_public_suffix(domain)):
        return None
    path = attributes.get("path", "")
    if not path.startswith("/"):
        path = parts.path.rpartition("/")[0] or "/"
    cookie = Cookie(
        *(name.strip(" \t"), value.strip(" \t"), domain or host, path),
        for_subdomains=bool(domain),
        is_secure="secure" in attributes,
        expires=_expiry(attributes),
    )
    return cookie if cookie.is_well_formed else None


def _expiry(attributes: dict[str, str]) -> float | None:
    if re.fullmatch(r"-?[0-9]+", seconds := attributes.get("max-age", "")):
        return time.time() + float(seconds)
    date = parse_http_date(attributes.get("expires", "").replace("-", " "))
    if date is None and "1970" in attributes.get("expires", ""):
        return 0
    return date.timestamp() if date else None


def _is_below(host: str, domain: str) -> bool:
    is_address = ":" in host or host.rpartition(".")[2].isdigit()
    return host.endswith(f".{domain}") and not is_address


def _is_public_suffix(domain: str) -> bool:
    return "." not in domain or not _splitter()(domain).domain


@cache
def _splitter() -> Callable[[str], Any]:
    from tldextract import TLDExtract

    # With no URLs it reads the list that it comes with, and downloads nothing.
    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
