"""What was learned of a site, and the measures that learning and applying share."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property

from crawlproj.maintext.template.sample import (
    ACTIVE,
    HEADING,
    LINKED,
    POINTER,
    STAMP,
    TITLED,
    Line,
    TreePlace,
)
from crawlproj.utils.text import short_hash

_LINK_WEIGHT = 0.1
# So much own text, a date line or a contact, may lie between the template and the container's edge.
_ABOVE, _BELOW = 40, 100


@dataclass(frozen=True)
class Layout:
    """The rules for the inside of one container. Places are paths, and texts are keys."""

    container: int
    # Repeated above and below the content.
    head: frozenset[int] = frozenset()
    tail: frozenset[int] = frozenset()
    # Places that hold only template, and places of links that differ from page to page.
    frames: frozenset[int] = frozenset()
    link_lists: frozenset[int] = frozenset()
    # The frames whose links differ from page to page, such as "Previous: (a title)".
    varying_frames: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Template:
    """What a site's pages repeat, and where their content lies. An empty one does nothing."""

    layouts: tuple[Layout, ...] = ()
    # The keys of texts that many pages have, whether as template or as content.
    common: frozenset[int] = frozenset()
    # The texts and the places that are template when they lie outside the content.
    texts: frozenset[int] = frozenset()
    frames: frozenset[int] = frozenset()
    pieces: frozenset[int] = frozenset()
    site_names: frozenset[int] = frozenset()
    # The keys of links with the same words and a target for each page, and the files of many pages.
    varying_links: frozenset[int] = frozenset()
    shared_files: frozenset[int] = frozenset()
    # The keys of texts that follow whichever section a page ends with.
    closings: frozenset[int] = frozenset()
    # The zones of the `common` keys, and of those that are shapes. No other line needs a key.
    zones: frozenset[int] = frozenset()
    shaped_zones: frozenset[int] = frozenset()

    @cached_property
    def key(self) -> str:
        """A short hash, which is equal for templates with the same rules."""
        return short_hash(repr(_ordered(astuple(self))))


def _ordered(value: object) -> object:
    if isinstance(value, tuple):
        return [_ordered(each) for each in value]
    return sorted(value) if isinstance(value, frozenset) else value


def own_weight(line: Line, keys: Sequence[int], common: Container[int]) -> float:
    """How much a line says about where the content is. Other pages' lines say nothing."""
    if line.flags & POINTER or (keys and keys[0] in common):
        return 0
    is_slight = line.flags & (LINKED | STAMP) or (
        line.flags & ACTIVE and keys and keys[-1] in common
    )
    return line.length * (_LINK_WEIGHT if is_slight else 1)


def holds(held: float, total: float) -> bool:
    """Whether a container has the page's own text, but for a line or a tenth of it."""
    return held > 0.5 * total and total - held <= max(0.1 * total, _ABOVE)


def totals(
    places: Sequence[TreePlace], lines: Sequence[Line], values: Iterable[float]
) -> list[float]:
    """For each place, the sum of the values of the lines in it and below it."""
    sums = [0.0] * len(places)
    for line, value in zip(lines, values, strict=True):
        if value:
            sums[line.place] += value
    for index in range(len(places) - 1, 0, -1):
        sums[places[index].parent] += sums[index]
    return sums


def within(places: Sequence[TreePlace], paths: Container[int]) -> list[bool]:
    """For each place, whether it is at or under one of the paths."""
    found = [False] * len(places)
    for index, place in enumerate(places if paths else ()):
        found[index] = found[place.parent] or place.path in paths
    return found


def content_span(lines: Sequence[Line], inside: Sequence[bool], own: Sequence[float]) -> range:
    """The container's lines from the page's headline on, whether that is in it or above it."""
    indexes = [index for index, line in enumerate(lines) if inside[line.place]]
    start, stop = indexes[0], indexes[-1] + 1
    titled = [index for index, line in enumerate(lines) if line.flags & TITLED and own[index]]
    inner = next((index for index in titled if inside[lines[index].place]), None)
    if inner is None:
        return range(max((index for index in titled if index < start), default=start), stop)
    is_first = sum(own[start:inner]) <= _ABOVE and not any(
        own[index] and lines[index].flags & HEADING for index in range(start, inner)
    )
    return range(inner if is_first else start, stop)


def edges(lines: Sequence[Line], span: range, own: Sequence[float]) -> tuple[set[int], set[int]]:
    """The lines of the span that have next to none of the page's own text above, or below them."""
    body = [0 if lines[index].flags & HEADING else own[index] for index in span]
    total = sum(body)
    ends: tuple[set[int], set[int]] = (set(), set())
    for found, order, most in ((ends[0], span, _ABOVE), (ends[1], span[::-1], _BELOW)):
        passed = 0.0
        for index in order:
            if passed > min(most, 0.4 * total):
                break
            found.add(index)
            passed += body[index - span.start]
    return ends
