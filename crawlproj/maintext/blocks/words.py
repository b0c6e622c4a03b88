"""Counts the characters and hashes the words of many strings at once."""

from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from crawlproj.maintext.blocks.arrays import Floats, Ints

BUCKETS = 1 << 15
OTHER, BLANK, STOP, COMMA, COLON, BAR, NEWLINE, CURRENCY, DIGIT, LOWER, UPPER, UNSPACED = range(12)
# One Han or kana character says about as much as this many of English.
_UNSPACED_WEIGHT = 2.5
_PLANE = 0x10000


def _kinds() -> Ints:
    kinds = np.full(_PLANE, OTHER, np.uint8)
    kinds[0x370:0x2000] = kinds[0xAC00:0xD7A4] = LOWER
    for code in range(0x530):
        if (letter := chr(code)).isalpha():
            kinds[code] = UPPER if letter.isupper() else LOWER
    kinds[0x3041:0x3100] = kinds[0x3400:0xA000] = kinds[0xFF66:0xFFA0] = UNSPACED
    for kind, characters in (
        (BLANK, " \t"),
        (STOP, ".!?。．！？।؟"),
        (COMMA, ",;、，；،"),
        (COLON, ":："),
        (BAR, "|/>»›·•©｜・→"),
        (NEWLINE, "\n"),
        (CURRENCY, "$€£¥￥₹円"),
        (DIGIT, "0123456789０１２３４５６７８９"),
    ):
        kinds[[ord(each) for each in characters]] = kind
    return kinds


def _scrambled_letters() -> Ints:
    """A fixed, random-looking number for each letter, whatever its case. Digits are all alike."""
    codes = np.arange(_PLANE, dtype=np.uint32)
    codes[:0x530] = [ord(chr(code).lower()[0]) for code in range(0x530)]
    codes[_KINDS == DIGIT] = ord("0")
    for factor in 0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35:
        codes *= np.uint32(factor)
        codes ^= codes >> 15
    return np.where(_KINDS >= DIGIT, codes, np.uint32(0))


_KINDS = _kinds()
_LETTERS = _scrambled_letters()


class Words(NamedTuple):
    hashes: Ints
    # Which string each word came from, in rising order.
    owners: Ints
    # Where each word's weight is kept in a model.
    buckets: Ints


class Strings:
    def __init__(self, strings: list[str]) -> None:
        joined = "\0".join(strings) + "\0"
        wide = np.frombuffer(joined.encode("utf-32-le", "replace"), np.uint32)
        self._codes = wide.astype(np.intp)
        self._kinds = _KINDS.take(self._codes, mode="clip")
        self._sizes = np.fromiter(map(len, strings), np.intp, len(strings)) + 1
        self._owners = np.arange(len(strings)).repeat(self._sizes)

    def counts(self) -> Ints:
        """A row for each kind of character, a column for each string."""
        kinds = UNSPACED + 1
        cells = np.bincount(self._owners * kinds + self._kinds, minlength=len(self._sizes) * kinds)
        return cells.reshape(-1, kinds).T

    def edge_kinds(self) -> tuple[Ints, Ints]:
        ends = self._sizes.cumsum()
        return self._kinds[ends - self._sizes], self._kinds[ends - 2]

    def words(self) -> Words:
        """camelCase is two words. Unspaced text gives each pair of neighbouring characters."""
        kinds, letters = self._kinds, _LETTERS.take(self._codes, mode="clip")
        in_word = kinds >= DIGIT
        starts = in_word.copy()
        starts[1:] &= (
            ~in_word[:-1]
            | (kinds[1:] == UNSPACED)
            | ((kinds[1:] != kinds[:-1]) & (kinds[:-1] != UPPER))
        )
        places = starts.nonzero()[0]
        if not len(places):
            return Words(places, places, places)
        # Mixing in the next letter makes the sum depend on the order of the letters.
        following = letters[1:] * (~starts[1:] | (kinds[:-1] == UNSPACED))
        mixed = letters[:-1] * ((following >> 3) | 1)
        hashes = np.add.reduceat(mixed, places, dtype=np.uint32)
        return Words(hashes, self._owners[places], (hashes >> 9 & BUCKETS - 1).astype(np.intp))


def words_of_each(*groups: list[str]) -> list[Words]:
    """`Strings(group).words()` for each group, at the price of one call."""
    hashes, owners, buckets = Strings(list(chain(*groups))).words()
    firsts = [0, *accumulate(map(len, groups))]
    spans = pairwise(owners.searchsorted(firsts).tolist())
    return [
        Words(hashes[start:stop], owners[start:stop] - first, buckets[start:stop])
        for first, (start, stop) in zip(firsts, spans, strict=False)
    ]


def fair_length(counts: Ints) -> Floats:
    length: Floats = counts.sum(axis=0) + (_UNSPACED_WEIGHT - 1) * counts[UNSPACED]
    return length
