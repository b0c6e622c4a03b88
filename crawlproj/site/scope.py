"""Which URLs a crawl may ask for."""

import ipaddress
from collections.abc import Iterable
from copy import copy
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from crawlproj.options.site import SiteOptions
from crawlproj.utils.text import short_hash
from crawlproj.web.patterns import Pattern
from crawlproj.web.urls import FILE_EXTENSION, normalize, origin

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
        authority, slash, rest = url.partition("#")[0].partition("://")[2].partition("/")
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

    @property
    def is_narrowed(self) -> bool:
        return bool(self._allow or self._deny)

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
        if self._deny and is_found(self._deny, url):
            return "matched by SITE_DENY"
        if self._allow and not is_found(self._allow, url):
            return "not matched by SITE_ALLOW"
        return None

    def _site(self, place: _Place) -> tuple[str, str]:
        return (_domain(place.host) if self._kind == "domain" else place.host), place.port


def start_folder(landing: str, typed: Iterable[str], links: Iterable[str]) -> str:
    """The URL of the folder that a start page gives to the scope.

    `typed` are the URLs that redirected to it. Their folder holds unless the start has left it.
    """
    place = _Place.of(landing)
    kept = [
        folder
        for start in map(_Place.of, typed)
        if start.host.removeprefix("www.") == place.host.removeprefix("www.")
        and start.port == place.port
        and f"{place.path}/".startswith(folder := _as_folder(start.path))
        and start.path != place.path
    ]
    if kept:
        return origin(landing) + min(kept, key=len)
    # /docs is a folder if it links to something below it, and else a page like /wiki/Home.
    folder = _as_folder(place.path)
    below = (each for each in map(_Place.of, links) if each.host == place.host)
    if not any(each.path.startswith(folder) and each.path != folder for each in below):
        folder = place.path[: place.path.rfind("/") + 1]
    return origin(landing) + folder


def _as_folder(path: str) -> str:
    parent, _, name = path.rpartition("/")
    return f"{parent}/" if not name or FILE_EXTENSION.search(name) else f"{path}/"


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
    # These two are left out while off, so that the bounds of older states stay equal.
    wider = " documents" * options.documents + " render" * (options.render != "never")
    return short_hash(f"{bounds!r}{wider}")


def is_found(pattern: Pattern, url: str) -> bool:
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
