"""What is read from a body."""

from dataclasses import dataclass
from hashlib import blake2b

from crawlproj.antenna.dates.finding import FoundTime


class ContentError(Exception):
    """The target's reader, SELECT or IGNORE failed. The message is one line."""


@dataclass
class Content:
    # html, text, feed or binary.
    kind: str
    # The page's own content in order, or the titles of a feed's entries.
    lines: list[str]
    # One for each line: a hash of it without its noise, or of the entry's id.
    keys: list[str]
    title: str = ""
    author: str = ""
    stated_time: FoundTime | None = None
    image_size: tuple[int, int] | None = None
    needs_javascript: bool = False
    looks_like_outage: bool = False


def key_of(value: str | bytes) -> str:
    data = value.encode(errors="replace") if isinstance(value, str) else value
    return blake2b(data, digest_size=6).hexdigest()
