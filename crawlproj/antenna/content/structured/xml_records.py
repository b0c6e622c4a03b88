"""Joins the lines of each XML record, so that a value that moves to another is a change."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

_OPENING = re.compile(r"<([\w:.-]++)[^<>]*+(?<!/)>\Z")
_CLOSING = re.compile(r"</([\w:.-]++)>")
_LONGEST_RECORD, _LONGEST_LABEL = 160, 80
_MOST_FIELDS, _MOST_COUNTED_TAGS = 200, 100_000


def with_records(lines: Iterable[str], xml: str) -> Iterator[str]:
    """A record is a repeated element. `lines` have one tag, or one element with its text, each."""
    uses = Counter(tag[1] for tag in islice(_CLOSING.finditer(xml), _MOST_COUNTED_TAGS))
    held: list[str] = []
    for line in map(str.strip, lines):
        opening = _OPENING.match(line)
        if opening or _CLOSING.fullmatch(line) or len(held) > _MOST_FIELDS:
            yield from _record(held)
            held = []
        if held or (opening and uses[opening[1]] > 1):
            held.append(line)
        else:
            yield line
    yield from _record(held)


def _record(lines: list[str]) -> list[str]:
    if len(whole := "".join(lines)) <= _LONGEST_RECORD:
        return [whole] if whole else []
    label = "".join(lines[:2])
    return [label, *(f"{label[:_LONGEST_LABEL]} {line}" for line in lines[2:])]
