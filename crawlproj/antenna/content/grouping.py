"""Bounds the number of a page's lines, each of which costs several hundred bytes to compare."""

from collections.abc import Iterable
from itertools import islice
from zlib import crc32

_MOST_SINGLE_LINES = 100_000
_USUAL_GROUP, _LARGEST_GROUP = 128, 1024


def grouped(lines: Iterable[str]) -> list[str]:
    """All the text: the first lines as they are, and any others joined in groups."""
    rest = iter(lines)
    kept = list(islice(rest, _MOST_SINGLE_LINES))
    group: list[str] = []
    for line in rest:
        group.append(line)
        # A group ends by its content, so a new line changes one group and not all that follow.
        is_end = crc32(line.encode(errors="replace")) % _USUAL_GROUP == 0
        if (is_end and len(group) >= _USUAL_GROUP // 4) or len(group) == _LARGEST_GROUP:
            kept.append(" ".join(group))
            group.clear()
    return [*kept, " ".join(group)] if group else kept
