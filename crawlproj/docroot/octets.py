"""Conversions between text and this package's one-character-per-byte strings."""

import os
import re
from urllib.parse import quote

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\ufeff]")


def from_text(text: str) -> str:
    if text.isascii():
        return text
    return text.encode("utf-8", "surrogateescape").decode("latin-1")


def from_file_name(name: str) -> str:
    return name if name.isascii() else os.fsencode(name).decode("latin-1")


def to_file_name(octets: str) -> str:
    return octets if octets.isascii() else os.fsdecode(octets.encode("latin-1"))


def readable(octets: str) -> str:
    text = octets.encode("latin-1").decode("utf-8", "backslashreplace")
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def escape(octets: str, also_safe: str = "") -> str:
    return quote(octets, safe="/$+!*'(),:;@&=" + also_safe, encoding="latin-1")
