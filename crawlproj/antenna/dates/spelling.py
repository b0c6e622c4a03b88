"""Bring a line of a page into the plain spelling that the time grammar reads."""

import re
import unicodedata
from dataclasses import dataclass

import regex

from crawlproj.antenna.markup import TAG
from crawlproj.web.tags import decode_entities

# No date needs these. NFKC takes quadratic time over a heap of combining marks.
_INVISIBLE = regex.compile(r"\p{Cf}+|[\p{M}\uff9e\uff9f]{8,}")
# NFKC would turn a list's bullet, such as ①, into the first digit of the date beside it.
_BLANKS = re.compile(r"[\s①-⒛]+")
_HYPHENS = str.maketrans("\u2010\u2011\u2012\u2212", "----")
_WORD_BOUNDARY = re.compile(r"[A-Za-z0-9]{2}")


@dataclass(frozen=True)
class TimeText:
    visible: str
    tags: list[tuple[int, str]]
    """The inside of each tag or comment, with the offset in `visible` at which it stood."""


def prepare(line: str, *, tags_part_words: bool) -> TimeText:
    """Separate a line's text from its tags.

    A tag between two digits may part a date from its time, or may only style one digit.
    """
    pieces: list[str] = []
    tags: list[tuple[int, str]] = []
    length = 0
    for index, raw in enumerate(TAG.split(line)):
        piece = _normalize(raw)
        if index % 2:
            tags.append((length, piece))
            continue
        last = pieces[-1][-1] if pieces else " "
        if last == " ":
            piece = piece.lstrip(" ")
        elif tags_part_words and _WORD_BOUNDARY.match(last + piece[:1]):
            piece = " " + piece
        if piece:
            pieces.append(piece)
            length += len(piece)
    return TimeText("".join(pieces), tags)


def _normalize(text: str) -> str:
    text = decode_entities(text)
    if not text.isascii():
        text = _BLANKS.sub(" ", _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFKC", text).translate(_HYPHENS)
    return _BLANKS.sub(" ", text)
