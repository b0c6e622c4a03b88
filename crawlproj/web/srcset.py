"""The URLs in a srcset attribute."""

import re
from collections.abc import Iterator

_URL = re.compile(r"[\t\n\f\r ,]*+([^\t\n\f\r ]+)")
_DESCRIPTORS = re.compile(r"(?:[^,(]+|\([^)]*\)?)*")


def srcset_urls(value: str) -> Iterator[str]:
    """A comma parts two candidates only at the end of a URL or after it, never inside one."""
    position = 0
    while url := _URL.match(value, position):
        yield url[1].rstrip(",")
        position = url.end()
        if not url[1].endswith(",") and (descriptors := _DESCRIPTORS.match(value, position)):
            position = descriptors.end()
