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
    # This is how a server without https answers a request for it.
    may_lack_tls: bool = False


DISALLOWED = Fault(FaultKind.DISALLOWED, "disallowed by robots.txt")
DROPPED = Fault(FaultKind.DROPPED, "dropped by a middleware")
NO_VALID_RESPONSE = Fault(
    FaultKind.CONNECT, "the connection ended without a valid response", may_lack_tls=True
)
STOPPED = Fault(FaultKind.STOPPED, "the run was stopped")
TOO_MANY_REDIRECTS = Fault(FaultKind.REDIRECTS, "too many redirects")
BAD_REDIRECT = Fault(FaultKind.REDIRECTS, "redirects to no valid http(s) URL")


def describe_lost_start(url: str, cause: Fault | str) -> str:
    fault = cause if isinstance(cause, Fault) else Fault(FaultKind.OTHER, cause)
    # A URL typed without a scheme means https, which an old or local server may lack.
    hint = "; try it with http://" if fault.may_lack_tls and url.startswith("https:") else ""
    return f"start page {url}: {fault.message}{hint}"
