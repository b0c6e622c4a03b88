"""Shortens a changed line without losing what changed."""

from collections.abc import Sequence

# Lines that share less than this are not two versions of one.
_LEAST_SHARED = 20


def excerpt(line: str, others: Sequence[str], width: int) -> str:
    """About `width` characters, around where `line` differs from the most alike of `others`."""
    if len(line) <= width:
        return line
    head, tail = max((_shared_ends(line, other) for other in others), key=sum, default=(0, 0))
    if head + tail < _LEAST_SHARED:
        return f"{line[:width]}…"
    context = width // 6
    start, end = max(head - context, 0), min(len(line) - tail + context, len(line))
    part = line[start:end]
    if len(part) > width:
        part = f"{part[: width // 2]}…{part[-(width // 2) :]}"
    return f"{'…' if start else ''}{part}{'…' if end < len(line) else ''}"


def _shared_ends(line: str, other: str) -> tuple[int, int]:
    head = _shared_start(line, other)
    return head, _shared_start(line[head:][::-1], other[head:][::-1])


def _shared_start(line: str, other: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(line, other, strict=False)) if a != b)
    return next(differing, min(len(line), len(other)))
