"""Why a request brought no answer."""

from enum import Enum, auto
from typing import NamedTuple


class FaultKind(Enum):
    TIMEOUT = auto()
    CONNECT = auto()
    DISALLOWED = auto()
    TOO_LARGE = auto()
    REDIRECTS = auto()
    OTHER = auto()


class Fault(NamedTuple):
    kind: FaultKind
    message: str


DISALLOWED = Fault(FaultKind.DISALLOWED, "disallowed by robots.txt")
TOO_MANY_REDIRECTS = Fault(FaultKind.REDIRECTS, "too many redirects")
BAD_REDIRECT = Fault(FaultKind.REDIRECTS, "redirects to no valid http(s) URL")
