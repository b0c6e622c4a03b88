"""The summary of one page from which a template is learned. It holds hashes, and no text."""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple
from zlib import crc32

_VERSION = 1

# The flags of a line.
HEADING = 1
# A heading that is a part of the page's title.
TITLED = 2
# Mostly the text of links or buttons.
LINKED = 4
# It only names this page, one of its sections, or the page before, after or above it.
POINTER = 8
# A cell, a term, a definition or code.
DATA = 16
# It has a link or stands by a form's field.
ACTIVE = 32
# A date of the last update, a page number or a view count.
STAMP = 64
# It links to a document or another download.
FILE = 128


def hash_of(text: str, seed: int = 0) -> int:
    return crc32(text.encode(errors="replace"), seed)


def key_of(zone: int, text: int) -> int:
    return crc32(text.to_bytes(4), zone)


class TreePlace(NamedTuple):
    """All the boxes of a page that the same tags and names lead to."""

    path: int
    # An index among the page's places. The first is the body, which is its own parent.
    parent: int
    # The hash of the nearest named box at or above it, which other layouts may have too.
    zone: int
    is_named: int


class Line(NamedTuple):
    """One block of text."""

    place: int
    text: int
    # The hash of its text without numbers and link texts, or 0 if that says too little.
    shape: int
    length: int
    flags: int
    # The hash of where its links lead, or 0 if it has none but those of tools.
    target: int = 0


def keys_of(line: Line, zone: int) -> tuple[int, ...]:
    """The key of its text in its zone, and that of its shape if it has one."""
    exact = key_of(zone, line.text)
    return (exact, key_of(zone, line.shape)) if line.shape else (exact,)


class Piece(NamedTuple):
    """A short link at one end of a block."""

    style: int
    text: int
    # The rest of the block.
    host: int


@dataclass(frozen=True, order=True)
class Sample:
    """A page's places and blocks. A long page gives the first and last blocks of each place."""

    title: int
    language: int
    # The starts and the ends of the title that may be the site's name.
    affixes: tuple[int, ...]
    places: tuple[TreePlace, ...]
    lines: tuple[Line, ...]
    pieces: tuple[Piece, ...]

    @cached_property
    def keys(self) -> list[tuple[int, ...]]:
        return [keys_of(line, self.places[line.place].zone) for line in self.lines]

    def to_json(self) -> str:
        fields = [self.title, self.language, self.affixes, self.places, self.lines, self.pieces]
        return json.dumps([_VERSION, *fields], separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> "Sample":
        """Raises ValueError for a damaged sample, or one of an unknown version."""
        try:
            version, title, language, affixes, places, lines, pieces = json.loads(text)
            sample = cls(
                title,
                language,
                tuple(affixes),
                tuple(TreePlace(*each) for each in places),
                tuple(Line(*each) for each in lines),
                tuple(Piece(*each) for each in pieces),
            )
        except (TypeError, ValueError, RecursionError) as error:
            raise ValueError(f"not a sample of a page: {error}") from None
        if version != _VERSION or not sample._is_sound():
            raise ValueError(f"not a sample of a page in version {_VERSION}")
        return sample

    def _is_sound(self) -> bool:
        rows = ((self.title, self.language), self.affixes, *self.places, *self.lines, *self.pieces)
        values = list(chain.from_iterable(rows))
        return (
            set(map(type, values)) == {int}
            and 0 <= min(values) <= max(values) < 2**32
            and bool(self.lines)
            and all(place.parent < max(index, 1) for index, place in enumerate(self.places))
            and all(line.place < len(self.places) for line in self.lines)
        )
