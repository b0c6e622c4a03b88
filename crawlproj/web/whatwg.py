"""The Encoding Standard's algorithms, from frostwork. No other module of ours calls it.

frostwork is written in Rust. A panic there arrives as a BaseException, which passes every
`except Exception` and leaves a crawl hanging, so each function here has a fallback.
"""

from collections.abc import Callable
from typing import TypeVar

import w3lib.encoding
from frostwork import encoding as frostwork

_T = TypeVar("_T")
_DEFAULT_ENCODING = "windows-1252"


def resolve_label(label: str) -> str | None:
    return _unless_panic(lambda: frostwork.resolve_label(label), None) if label.isascii() else None


def declared_encoding(body: bytes) -> str | None:
    return _unless_panic(lambda: frostwork.declared_encoding(_padded(body)), None)


def autodetect_encoding(body: bytes) -> str:
    return _unless_panic(lambda: frostwork.autodetect_encoding(body), _DEFAULT_ENCODING)


def detect_encoding(body: bytes, label: str | None = None, *, url: str | None = None) -> str:
    return _unless_panic(
        lambda: frostwork.detect_encoding(_padded(body), label, url=url), _DEFAULT_ENCODING
    )


def decode(body: bytes, label: str) -> str:
    text = _unless_panic(lambda: frostwork.decode(body, label), None)
    return body.decode(frostwork.codec_name(label) or label, "replace") if text is None else text


def _padded(body: bytes) -> bytes:
    # frostwork 0.2.2 reads the byte after "<meta" even if there is none. Rust prints a panic
    # before Python can catch it, so a known one is avoided.
    return body + b" " if body[-5:].lower() == b"<meta" else body


def _unless_panic(call: Callable[[], _T], fallback: _T) -> _T:
    try:
        return call()
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # PyO3 offers no way to import the class
            raise
        return fallback


# Scrapy's `response.text` reaches frostwork through w3lib, for example in a user's middleware.
vars(w3lib.encoding).update(declared_encoding=declared_encoding, detect_encoding=detect_encoding)
