"""A sample, once it is known which of its texts the other samples have too."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from crawlproj.maintext.template import rules
from crawlproj.maintext.template.rules import totals
from crawlproj.maintext.template.sample import (
    ACTIVE,
    DATA,
    HEADING,
    LINKED,
    POINTER,
    STAMP,
    TITLED,
    Sample,
)


class LineCounts(NamedTuple):
    """For each place, how many lines of each kind it holds."""

    pointers: list[float]
    fixed: list[float]
    others: list[float]
    varying: list[float]
    buttons: list[float]


class ComparedSample:
    """One sample beside the others: which of its lines are its own, and where they lie."""

    def __init__(self, sample: Sample, common: set[int]) -> None:
        self.language, self.places, self.lines = sample.language, sample.places, sample.lines
        self.all_keys = sample.keys
        self.keys = [[key for key in keys if key in common] for keys in sample.keys]
        self.own = [
            rules.own_weight(line, keys, common)
            for line, keys in zip(self.lines, sample.keys, strict=True)
        ]
        self.sums = sums = totals(self.places, self.lines, self.own)
        body = totals(
            self.places,
            self.lines,
            (
                0 if line.flags & HEADING else own
                for line, own in zip(self.lines, self.own, strict=True)
            ),
        )
        self.body_shares = [each / body[0] if body[0] else 0 for each in body]
        self.headline = next(
            (self.places[line.place].path for line in self.lines[::-1] if line.flags & TITLED), None
        )
        self.shares = [each / sums[0] if sums[0] else 0 for each in sums]
        self.indexes = {place.path: index for index, place in enumerate(self.places)}
        # Unlinked text that is neither repeated nor a pointer makes a place more than a frame.
        self.prose = self.count(
            line.flags & TITLED or not (keys or line.flags & (LINKED | POINTER | STAMP))
            for line, keys in zip(self.lines, self.keys, strict=True)
        )
        self.lines_in = Counter(line.place for line in self.lines)
        self.span: range | None = None
        # A page is looked at in several groups for each container.
        self._spans: dict[int, range] = {}
        self._insides: dict[range, list[float]] = {}
        self._edge_keys: dict[range, list[set[int]]] = {}

    @cached_property
    def common_keys(self) -> set[int]:
        return {key for keys in self.keys for key in keys}

    @cached_property
    def line_counts(self) -> LineCounts:
        pairs = list(zip(self.lines, self.keys, strict=True))
        return LineCounts(
            pointers=self.count(line.flags & POINTER for line in self.lines),
            fixed=self.count(
                line.flags & POINTER or (keys and line.flags & (LINKED | HEADING))
                for line, keys in pairs
            ),
            others=self.count(not (keys or line.flags & POINTER) for line, keys in pairs),
            varying=self.count(self.own),
            buttons=self.count(
                line.flags & (LINKED | DATA | HEADING) == LINKED for line in self.lines
            ),
        )

    @cached_property
    def possible_tools(self) -> list[int]:
        return [
            index for index, line in enumerate(self.lines) if self.keys[index] or line.flags & STAMP
        ]

    def count(self, values: Iterable[object]) -> list[float]:
        return totals(self.places, self.lines, map(bool, values))

    def holds(self, container: int) -> bool:
        return container in self.indexes and rules.holds(
            self.sums[self.indexes[container]], self.sums[0]
        )

    def span_of(self, container: int) -> range:
        if container not in self._spans:
            inside = rules.within(self.places, {container})
            self._spans[container] = rules.content_span(self.lines, inside, self.own)
        return self._spans[container]

    def count_in(self, span: range) -> list[float]:
        if span not in self._insides:
            self._insides[span] = self.count(index in span for index in range(len(self.lines)))
        return self._insides[span]

    def edge_keys(self, span: range) -> list[set[int]]:
        """The keys at the head of the span, and those at its tail."""
        if span not in self._edge_keys:
            self._edge_keys[span] = [
                {key for index in indexes for key in self.droppable_keys(index)}
                for indexes in rules.edges(self.lines, span, self.own)
            ]
        return self._edge_keys[span]

    def droppable_keys(self, index: int) -> list[int]:
        """Amid the content, a line with other numbers or links than elsewhere is a statement."""
        line, exact = self.lines[index], self.all_keys[index][0]
        has_own_place = line.flags & ACTIVE and not self.prose[line.place]
        return [
            key for key in self.keys[index] if key == exact or line.flags & STAMP or has_own_place
        ]

    def settle(self, containers: set[int]) -> None:
        paths = [each.path for each in self.places if each.path in containers]
        if held := [path for path in paths if self.holds(path)]:
            self.span = self.span_of(held[-1])
