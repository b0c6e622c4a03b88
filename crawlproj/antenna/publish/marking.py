"""A change's lines, with the words marked that differ between two versions of a line."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from crawlproj.antenna.checking.check import Change

# Kanji and hiragana have no blanks between words, so they are compared one by one.
_UNSPACED = r"\u3005\u3040-\u309f\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_KATAKANA = r"\u30a1-\u30fa\u30fc\uff66-\uff9f"
_TOKEN = re.compile(
    rf"\d+(?:[.,]\d+)*|[{_KATAKANA}]+|[^\W\d{_UNSPACED}{_KATAKANA}]+|\s+|.", re.DOTALL
)
# The last of the stored lines, where there were too many to keep.
_OMITTED = re.compile(r"… \(\+(\d[\d,]{0,14})\)")
# These bound the cost. Further lines get no marks, and a longer difference gets a single one.
_MOST_LINES, _LONGEST_LINE, _MOST_TOKENS = 40, 2000, 120
_LEAST_LIKENESS = 0.5


class Part(NamedTuple):
    text: str
    differs: bool


class MarkedLine(NamedTuple):
    text: str
    parts: list[Part]


class MarkedLines(NamedTuple):
    lines: list[MarkedLine]
    # How many further lines the state did not keep.
    omitted: int


class MarkedChange(NamedTuple):
    added: MarkedLines
    removed: MarkedLines


def mark_change(change: Change) -> MarkedChange:
    """A line that resembles none on the other side is new as a whole, and gets no marks."""
    added, removed = _unmarked(change.added), _unmarked(change.removed)
    if added.lines and removed.lines:
        old, new = _tokens(removed.lines), _tokens(added.lines)
        for was, now in _pairs(old, new):
            removed.lines[was].parts[:], added.lines[now].parts[:] = _mark(old[was], new[now])
    return MarkedChange(added, removed)


def _unmarked(lines: Sequence[str]) -> MarkedLines:
    omitted = 0
    if lines and (note := _OMITTED.fullmatch(lines[-1])):
        lines, omitted = lines[:-1], int(note[1].replace(",", ""))
    return MarkedLines([MarkedLine(line, [Part(line, False)]) for line in lines], omitted)


def _tokens(lines: Sequence[MarkedLine]) -> list[list[str]]:
    return [
        _TOKEN.findall(line.text) if len(line.text) <= _LONGEST_LINE else []
        for line in lines[:_MOST_LINES]
    ]


def _pairs(old: list[list[str]], new: list[list[str]]) -> list[tuple[int, int]]:
    """The numbers of the lines that are two versions of one. The most alike are paired first."""
    before, after = ([_words(tokens) for tokens in side] for side in (old, new))
    candidates = sorted(
        (-likeness, abs(was - now), was, now)
        for was, old_words in enumerate(before)
        for now, new_words in enumerate(after)
        if (likeness := _likeness(old_words, new_words)) >= _LEAST_LIKENESS
    )
    pairs: dict[int, int] = {}
    for *_, was, now in candidates:
        if was not in pairs and now not in pairs.values():
            pairs[was] = now
    return list(pairs.items())


def _words(tokens: list[str]) -> set[tuple[str, int]]:
    """A repeated word is numbered, so that each of its uses counts."""
    counts = Counter(token for token in tokens if not token.isspace())
    return {(word, number) for word, count in counts.items() for number in range(count)}


def _likeness(old: set[tuple[str, int]], new: set[tuple[str, int]]) -> float:
    return 2 * len(old & new) / (len(old) + len(new)) if old and new else 0


def _mark(old: list[str], new: list[str]) -> tuple[list[Part], list[Part]]:
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    middles = old[head : len(old) - tail], new[head : len(new) - tail]
    old_flags, new_flags = ([True] * len(middle) for middle in middles)
    if max(map(len, middles)) <= _MOST_TOKENS:
        for was, now, size in SequenceMatcher(None, *middles, autojunk=False).get_matching_blocks():
            # A lone blank or character that both happen to hold would only break a mark in two.
            if len("".join(middles[0][was : was + size])) > 1:
                old_flags[was : was + size] = new_flags[now : now + size] = [False] * size
    before, after = [False] * head, [False] * tail
    return _parts(old, before + old_flags + after), _parts(new, before + new_flags + after)


def _shared_start(old: list[str], new: list[str]) -> int:
    differing = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))


def _parts(tokens: list[str], flags: list[bool]) -> list[Part]:
    return [
        Part("".join(token for token, _ in run), differs)
        for differs, run in groupby(zip(tokens, flags, strict=True), lambda pair: pair[1])
    ]
