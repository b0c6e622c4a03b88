"""Which URLs a crawl may ask for."""

import hashlib
import ipaddress
from collections.abc import Iterable
from copy import copy
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from crawlproj.options.site import SiteOptions
from crawlproj.web.patterns import Pattern
from crawlproj.web.urls import normalize

if TYPE_CHECKING:
    from tldextract import TLDExtract

OUTSIDE = "outside the scope"


class _Place(NamedTuple):
    host: str
    port: str
    path: str

    @classmethod
    def of(cls, url: str) -> "_Place":
        """Without the scheme: a site's http and https addresses are one place."""
        authority, slash, rest = url.partition("://")[2].partition("/")
        host, colon, port = authority.rpartition(":")
        if not colon or authority.endswith("]"):
            host, port = authority, ""
        return cls(host, port, slash + rest.partition("?")[0])


class Scope:
    """The areas of all the start URLs together, narrowed by `allow` and `deny`."""

    def __init__(self, options: SiteOptions) -> None:
        self._kind = options.scope
        self._allow = options.allow
        self._deny = options.deny
        self._folders: dict[tuple[str, str], set[str]] = {}

    def add_start(self, url: str) -> None:
        place = _Place.of(url)
        folder = place.path[: place.path.rfind("/") + 1] if self._kind == "prefix" else "/"
        self._folders.setdefault(self._site(place), set()).add(folder)

    def of_start(self, url: str) -> "Scope":
        """The scope that this start URL alone would give."""
        scope = copy(self)
        scope._folders = {}
        scope.add_start(url)
        return scope

    def covers(self, url: str) -> bool:
        place = _Place.of(url)
        # The added slash admits /docs, which leads to /docs/.
        return f"{place.path}/".startswith(tuple(self._folders.get(self._site(place), ())))

    def is_on_site(self, url: str) -> bool:
        """Whether the scope has any part of the URL's host."""
        return self._site(_Place.of(url)) in self._folders

    def why_not(self, url: str) -> str | None:
        if not self.covers(url):
            return OUTSIDE
        if self._deny and _found(self._deny, url):
            return "matched by SITE_DENY"
        if self._allow and not _found(self._allow, url):
            return "not matched by SITE_ALLOW"
        return None

    def _site(self, place: _Place) -> tuple[str, str]:
        return (_domain(place.host) if self._kind == "domain" else place.host), place.port


def describe_bounds(options: SiteOptions, urls: Iterable[str], max_depth: int | None) -> str:
    """Equal for two crawls that would find the same pages on the same site."""
    patterns = [each and each.source for each in (options.allow, options.deny)]
    starts = sorted(set(map(normalize, urls)))
    bounds = (
        starts,
        options.scope,
        patterns,
        max_depth,
        options.max_pages,
        options.use_sitemaps,
        options.traps,
    )
    return hashlib.sha256(repr(bounds).encode()).hexdigest()[:16]


def _found(pattern: Pattern, url: str) -> bool:
    """Also in the decoded URL, so that a pattern can be written in Japanese."""
    return pattern.found_in(url) or ("%" in url and pattern.found_in(unquote(url)))


@lru_cache(maxsize=4096)
def _domain(host: str) -> str:
    try:
        return str(ipaddress.ip_address(host.strip("[]")))
    except ValueError:
        pass
    if host.endswith(".localhost"):
        return "localhost"
    return _suffix_list()(host).top_domain_under_public_suffix or ".".join(host.split(".")[-2:])


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    # The bundled list, never a download. Its private part keeps a.github.io from b.github.io.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
