"""What is read from a body."""

from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from crawlproj.antenna.dates.finding import FoundTime


class ContentError(Exception):
    """The target's reader, SELECT or IGNORE failed. The message is one line."""


class NoMatchError(ContentError):
    """The SELECT matches nothing."""


class Reason(StrEnum):
    """Why a line, or a difference, is not compared. Items and the state hold these words."""

    FRAME = "the site's header, footer or menus"
    HIDDEN = "not shown to visitors"
    ADVERTISING = "advertising or recommendations"
    COUNTER = "a counter"
    TIME = "a clock or a relative time"
    TOKEN = "a session or cache token"
    BADGE = "a NEW badge"
    SPELLING = "only the spelling or the spacing"
    ORDER = "only the order"
    NOT_SELECTED = "outside SELECT"
    DROP = "matched by DROP"
    IGNORE = "matched by IGNORE"
    UNSTABLE = "differs between two requests in a row"
    REVERT = "a return to an earlier version"
    NOT_THE_TIME = "the page's own time has not moved"
    UNREAD = "not read by the earlier version, so it may be new"


class SetAside(NamedTuple):
    text: str
    reason: Reason
    place: str = ""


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
    stated_time: "FoundTime | None" = None
    image_size: tuple[int, int] | None = None
    needs_javascript: bool = False
    looks_like_outage: bool = False
    # It has sentences, and no word, form or script of a challenge or an outage.
    is_announcement: bool = False
    # One for each line: where it stands. In a page this is a CSS selector for its element.
    places: list[str] = field(default_factory=list)
    # The text that is not among `lines`.
    set_aside: list[SetAside] = field(default_factory=list)
    # By index in `lines`: why a part of that line is not in its key.
    masked: dict[int, Reason] = field(default_factory=dict)
    # By index in `lines`: where that line's links lead. These are a part of its key.
    targets: dict[int, tuple[str, ...]] = field(default_factory=dict)
    # For each entry of a feed: further keys, any of which shows that it has been seen.
    aliases: list[tuple[str, ...]] = field(default_factory=list)
    # For each entry of a feed: its description.
    summaries: list[str] = field(default_factory=list)
    # The numbers that a SELECT picks, for a WHEN with a bound.
    amounts: list[float] = field(default_factory=list)
    # Set when little or none of the page is compared.
    warning: str = ""


def key_of(value: str | bytes) -> str:
    data = value.encode(errors="replace") if isinstance(value, str) else value
    return blake2b(data, digest_size=6).hexdigest()
