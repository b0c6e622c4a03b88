"""Why a request brought no answer."""

from enum import Enum, auto
from typing import NamedTuple


class FaultKind(Enum):
    TIMEOUT = auto()
    CONNECT = auto()
    DISALLOWED = auto()
    TOO_LARGE = auto()
    REDIRECTS = auto()
    GIVEN_UP = auto()
    STOPPED = auto()
    OTHER = auto()
    DROPPED = auto()


class Fault(NamedTuple):
    kind: FaultKind
    message: str
    # For a server that was given up: the way in which it last failed.
    after: FaultKind | None = None


DISALLOWED = Fault(FaultKind.DISALLOWED, "disallowed by robots.txt")
DROPPED = Fault(FaultKind.DROPPED, "dropped by a middleware")
NO_VALID_RESPONSE = Fault(FaultKind.CONNECT, "the connection ended without a valid response")
STOPPED = Fault(FaultKind.STOPPED, "the run was stopped")
TOO_MANY_REDIRECTS = Fault(FaultKind.REDIRECTS, "too many redirects")
BAD_REDIRECT = Fault(FaultKind.REDIRECTS, "redirects to no valid http(s) URL")


def describe_lost_start(url: str, cause: str) -> str:
    # A URL typed without a scheme means https, which an old or local server may lack.
    maybe_plain = url.startswith("https:") and cause.startswith(
        ("TLS", "the connection", "connection")
    )
    return f"start page {url}: {cause}{'; try it with http://' if maybe_plain else ''}"
