"""What an antenna watches, whichever kind of file said so."""

from dataclasses import dataclass, field
from typing import Literal

from crawlproj.web.urls import split_fragment

Method = Literal["GET", "HEAD", "REMOTE", "GET2", "HEAD2"]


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

    @property
    def request_url(self) -> str:
        return split_fragment(self.virtual or self.url)[0]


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


@dataclass(frozen=True)
class Config:
    targets: list[Target]
    remotes: list[Remote] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    encoding: str = "UTF-8"
