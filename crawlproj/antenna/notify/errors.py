"""Why a destination did not take a message, in words that hold no secret."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum, auto
from urllib.parse import unquote

from crawlproj.utils import times
from crawlproj.utils.text import printable

REPLY_BYTES = 4096
_REASON_WIDTH = 100
_SHORTEST_SECRET = 4


class Blame(Enum):
    """What caused a refusal, which decides whether a smaller message is tried."""

    DESTINATION = auto()
    # It is too large, or something in it was rejected.
    MESSAGE = auto()
    # The answer fits both a broken server and one that fails on this message alone.
    EITHER = auto()


class DeliveryError(Exception):
    """A notice was not delivered. The message is one line and holds no secret."""

    def __init__(
        self, message: str = "", blame: Blame = Blame.DESTINATION, retry_after: float | None = None
    ) -> None:
        super().__init__(message)
        self.blame, self.retry_after = blame, retry_after


def http_refusal(
    place: str, status: int, reply: bytes, retry_after: str | None, secrets: Iterable[str]
) -> DeliveryError:
    message = f"{place}: HTTP {status}"
    if 300 <= status < 400:
        message += " (redirects are not followed)"
    elif reason := safe_reason(_stated_reason(reply), secrets):
        message += f" ({reason})"
    blame = Blame.DESTINATION
    if status in (400, 413, 422):
        blame = Blame.MESSAGE
    elif status in (403, 406, 500):
        blame = Blame.EITHER
    return DeliveryError(message, blame, _seconds(retry_after) if status in (429, 503) else None)


def secrets_in(url: str) -> list[str]:
    """Any part of a URL may be its token, and a server may quote a part alone."""
    rest = re.sub(r"(?<=[?&])[^=&]*=", "", url.partition("://")[2])
    parts = [part for part in re.split(r"[/?&#:@,]", rest) if len(part) >= _SHORTEST_SECRET]
    parts += re.findall(r"^[^/:@]*:([^/]+)@", rest)
    return [*parts, *map(unquote, parts)]


def safe_reason(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = re.sub(re.escape(secret), "***", text, flags=re.IGNORECASE)
    text = printable(" ".join(text.split()))
    return text if len(text) <= _REASON_WIDTH else f"{text[:_REASON_WIDTH]}…"


def _stated_reason(reply: bytes) -> str:
    text = reply[:REPLY_BYTES].decode(errors="replace")
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
        while isinstance(value, dict):
            names = ("message", "description", "error", "detail")
            value = next((value[name] for name in names if value.get(name)), None)
        if isinstance(value, str):
            return value
    title = re.search(r"<title>([^<]+)", text, re.IGNORECASE)
    return title[1] if title else re.sub(r"<[^<>]*>", " ", text)


def _seconds(retry_after: str | None) -> float | None:
    value = (retry_after or "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    until = times.parse_http_date(value)
    return max((until - times.now()).total_seconds(), 0) if until else None
