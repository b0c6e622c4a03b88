"""What an antenna watches, whichever kind of file said so."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Literal

from crawlproj.antenna.markup import strip_markup
from crawlproj.utils.errors import InputError
from crawlproj.web.urls import (
    MalformedUrlError,
    is_http,
    normalize,
    parse_typed,
    split_fragment,
    without_credentials,
)

Method = Literal["GET", "HEAD", "REMOTE", "GET2", "HEAD2"]

_FINAL_INDEX = re.compile(r"\A([^?#]*[^?#/]/+)index\.html(?=#|\Z)")
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")
_UP_TO_LAST_AT_SIGN = re.compile(r"\A([A-Za-z]+://)?.*@", re.DOTALL)


class NoPagesError(InputError):
    """The configuration was read, and lists no page."""


def match_key(url: str) -> str:
    """Equal for two spellings of one page, whichever antenna wrote them."""
    if _is_valid(url):
        url = normalize(parse_typed(url))
    return public_address(split_fragment(url)[0])


def public_address(url: str) -> str:
    """Without credentials, and with a final /index.html made / as in WDB's files."""
    return _FINAL_INDEX.sub(r"\1", without_login(url))


def without_login(url: str) -> str:
    """Also for a mistyped address, where any "@" may be the end of a password."""
    if "@" not in url:
        return url
    return without_credentials(url) if _is_valid(url) else _UP_TO_LAST_AT_SIGN.sub(r"\1", url)


def holds_login(url: str) -> bool:
    return without_login(url) != url


def unused_name(name: str, uses: Counter[str]) -> str:
    """Without control characters, and as "name (2)" if `uses` says that it was given out."""
    free = name = _CONTROL.sub("", name)
    while uses[free]:
        uses[name] += 1
        free = f"{name} ({uses[name]})"
    uses[free] = 1
    return free


def _is_valid(url: str) -> bool:
    try:
        return is_http(url) and bool(parse_typed(url))
    except MalformedUrlError:
        return False


@dataclass(frozen=True)
class Target:
    """A watched page. Text that was not given is empty."""

    name: str
    url: str
    virtual: str = ""
    title: str = ""
    author: str = ""
    comment: str = ""
    method: Method = "HEAD"
    key: str = ""
    line: int = 0
    problem: str = ""
    """Why it cannot be checked. When set, `url` and `virtual` may not be valid http URLs."""
    select: str = ""
    """CSS, XPath or JSONPath: only what it picks is compared."""
    ignore: str = ""
    """A regular expression: what it matches is not compared."""
    reverts: bool | None = None
    """Whether a return to an earlier version counts. None leaves it to ANTENNA_REVERTS."""
    private: bool = False
    """Kept out of every published file."""
    has_markup: bool = False
    """The title, author and comment are HTML, as in a .wdb file."""
    drop: str = ""
    """A selector: what it picks is not compared."""
    when: str = ""
    """A regular expression for an added line, or a bound such as "< 5000": notify only then."""
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """Sent to this page's origin alone, and never published."""
    render: bool = False
    every: timedelta | None = None
    """How long a run passes over it after a check. None leaves it to ANTENNA_EVERY."""

    @property
    def request_url(self) -> str:
        return split_fragment(self.virtual or self.url)[0]

    @cached_property
    def public_url(self) -> str:
        return public_address(self.url)

    @cached_property
    def match_key(self) -> str:
        return match_key(self.url)

    @property
    def plain_title(self) -> str:
        return self._plain(self.title)

    @property
    def plain_author(self) -> str:
        return self._plain(self.author)

    @property
    def plain_comment(self) -> str:
        return self._plain(self.comment)

    def _plain(self, text: str) -> str:
        return strip_markup(text).strip() if self.has_markup else text


@dataclass(frozen=True)
class Remote:
    """Another antenna, whose results can stand in for requests."""

    name: str
    url: str
    virtual: str = ""
    """Where its data is: an http URL or, as typed, the path of a local file."""
    title: str = ""
    author: str = ""
    mark: str = ""
    save_as: str = ""
    """A bare file name."""
    line: int = 0
    problem: str = ""
    """Why it cannot be read. When set, `url` and `virtual` may not be valid."""
    zone: str = ""
    """The IANA name of the zone of its hina.txt. Empty means JST."""


@dataclass(frozen=True)
class AntennaConfig:
    targets: list[Target]
    remotes: list[Remote] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    encoding: str = "UTF-8"
    # The file as it was read, by which an edit is noticed without parsing it again.
    data: bytes | None = field(default=None, repr=False, compare=False)
