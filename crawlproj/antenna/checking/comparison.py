"""Sorts the differences between two versions of a page into news and what is set aside."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from crawlproj.antenna.checking.check import Ignored
from crawlproj.antenna.checking.directions import is_running, moved_wrongly
from crawlproj.antenna.checking.lines import (
    Line,
    arrangement,
    kind_of_place,
    lines_in,
    moved,
    surplus,
    without,
    without_named,
)
from crawlproj.antenna.checking.templates import fits, has_words, template_of
from crawlproj.antenna.checking.unstable import UnstablePlace, UnstablePlaces, learn
from crawlproj.antenna.content.model import Content, Reason

# A place with this many versions shows them in rotation. Fewer versions suggest two servers
# that differ, and a further version is then a change.
_ROTATING = 3
_MOST_CANDIDATES = 20
_UNKNOWN = UnstablePlace()


@dataclass
class Difference:
    added: list[Line] = field(default_factory=list)
    removed: list[Line] = field(default_factory=list)
    # What was taken out of those two as noise.
    noise_added: list[Line] = field(default_factory=list)
    noise_removed: list[Line] = field(default_factory=list)
    # Lines that moved, where that is no news.
    reordered: list[Line] = field(default_factory=list)
    is_shuffled: bool = False

    @property
    def is_news(self) -> bool:
        return bool(self.added or self.removed)

    @property
    def has_noise(self) -> bool:
        return bool(self.noise_added or self.noise_removed or self.is_shuffled)

    def told(self) -> tuple[list[Line], list[Line]]:
        """The added and the removed lines, less those that only stand under a reworded heading."""
        same = _paired(self.added, self.removed, lambda line: f"{line.place}\0{line.text}")
        added = without(self.added, [now for now, _ in same])
        removed = without(self.removed, [was for _, was in same])
        return (added, removed) if added or removed else (self.added, self.removed)

    def ignored(self) -> list[Ignored]:
        order = Reason.UNSTABLE if self.is_shuffled else Reason.ORDER
        return [
            *as_ignored(self.noise_removed, self.noise_added, Reason.UNSTABLE),
            *as_ignored([], self.reordered, order),
        ]


def as_ignored(removed: Iterable[Line], added: Iterable[Line], reason: Reason) -> list[Ignored]:
    return [
        Ignored(f"{mark} {line.text}", reason.value)
        for mark, lines in (("-", removed), ("+", added))
        for line in lines
    ]


def compare(old: Content, new: Content, places: UnstablePlaces) -> Difference:
    """After one request. If it is news, a second request may show otherwise."""
    before, after = _lines_before(old, new), lines_in(new)
    added, removed = surplus(after, before), surplus(before, after)
    known = [line for line in added if places.get(line.place, _UNKNOWN).explains(line)]
    pairs = _paired(known, removed, lambda line: line.place)
    # The old line may have been reported, so its removal is noise only if it was noise itself.
    pairs = [(now, was) for now, was in pairs if _was_noise(was, now, places[now.place])]
    return _difference(before, after, [now for now, _ in pairs], [was for _, was in pairs])


def with_wrong_moves(
    difference: Difference, old: Content, new: Content, second: Content
) -> Difference:
    """Masked numbers that moved the wrong way are news, if the second answer has them too."""
    # When items have been reordered, two numbers at one place may belong to different items.
    if difference.is_news or difference.reordered:
        return difference
    again = {*second.lines, *(each.text for each in second.set_aside)}
    pairs = [(was, now) for was, now in moved_wrongly(old, new) if now.text in again]
    return replace(difference, removed=[was for was, _ in pairs], added=[now for _, now in pairs])


def compare_twice(
    old: Content, first: Content, second: Content, places: UnstablePlaces
) -> tuple[Difference, bool]:
    """The difference, and whether it is the second answer that has the news. Updates `places`."""
    one, other = lines_in(first), lines_in(second)
    before = _lines_before(old, first)
    other = _held_still(before, one, other, places)
    difference = _judge(before, one, other, places)
    is_second = False
    if not difference.is_news:
        reverse = _judge(_lines_before(old, second), other, one, places)
        difference, is_second = (reverse, True) if reverse.is_news else (difference, False)
    coming, going = surplus(one, other), surplus(other, one)
    varying = {line.place for line in (*coming, *going)}
    for name in {line.place for line in surplus(one, before)} - varying:
        if name in places:
            places[name].sightings -= 1
    replaced = [line for line in difference.noise_removed if line.place in varying]
    learn(places, [*replaced, *coming, *going], _partners(coming, going))
    return difference, is_second


def set_aside_between(old: Content, new: Content) -> list[Ignored]:
    """The differences in what is not compared: whole lines, and the masked parts of lines."""
    before = Counter((each.text, each.reason) for each in old.set_aside)
    after = Counter((each.text, each.reason) for each in new.set_aside)
    found = [
        Ignored(f"{mark} {text}", reason.value)
        for mark, lines in (("-", before - after), ("+", after - before))
        for text, reason in lines
    ]
    was, now = lines_in(old), lines_in(new)
    old_texts, new_texts = set(old.lines), set(new.lines)
    gone = [line for line in was if line.text not in new_texts]
    come = [line for line in now if line.text not in old_texts]
    for one, other in _paired(gone, come, lambda line: line.key):
        reason = new.masked.get(other.number) or old.masked.get(one.number) or Reason.SPELLING
        found += as_ignored([one], [other], reason)
    return found


def _lines_before(old: Content, new: Content) -> list[Line]:
    """A time is masked only while it is near the clock, but the same text is the same line."""
    keys = {line.text: (line.key, line.number in new.masked) for line in lines_in(new)}
    return [
        line._replace(key=keys[line.text][0])
        if line.text in keys and keys[line.text][1] != (line.number in old.masked)
        else line
        for line in lines_in(old)
    ]


def _held_still(
    before: list[Line], one: list[Line], other: list[Line], places: UnstablePlaces
) -> list[Line]:
    """The second answer, with the first one's line wherever a quantity has only moved on."""
    earlier = dict(_partners(surplus(one, before), surplus(before, one)))
    running = {
        again: line._replace(number=again.number)
        for line, again in _partners(surplus(one, other), surplus(other, one))
        if line in earlier
        and line.place not in places
        and is_running([earlier[line].text, line.text, again.text])
    }
    return [running.get(line, line) for line in other]


def _was_noise(was: Line, now: Line, place: UnstablePlace) -> bool:
    is_alike = bool(place.samples) and fits(was.text, template_of(*place.samples))
    return was.key in place.versions or (is_alike and now.key not in place.versions)


def _judge(
    before: list[Line], one: list[Line], other: list[Line], places: UnstablePlaces
) -> Difference:
    added, removed = surplus(one, before), surplus(before, one)
    coming, going = surplus(one, other), surplus(other, one)
    partners = dict(_partners(coming, going))
    passing, returning = {line.key for line in coming}, {line.key for line in going}
    old_keys = {line.key for line in removed}
    left = _Candidates(removed)
    noise_added, noise_removed, unmatched = [], [], []
    for line in added:
        place, partner = places.get(line.place, _UNKNOWN), partners.get(line)
        if line.key in place.versions and (line.key in passing or place.is_confirmed):
            noise_added.append(line)
            noise_removed += left.take(line, lambda was: was.key in place.versions)  # noqa: B023
        elif partner and _is_another_sample(place, is_beside_old=partner.key in old_keys):
            template = template_of(line.text, partner.text)
            if taken := left.take(line, lambda was: fits(was.text, template)):  # noqa: B023
                noise_added.append(line)
                noise_removed += taken
            elif not has_words(template):
                unmatched.append(line)
    # A list of random entries may grow.
    lists = {kind_of_place(line.place) for line in noise_added if " li" in f" {line.place}"}
    noise_added += [line for line in unmatched if kind_of_place(line.place) in lists]
    noise_removed += [
        line
        for line in without(removed, noise_removed)
        if line.key in returning and line.key in places.get(line.place, _UNKNOWN).versions
    ]
    steady, steady_again = without(one, coming), without(other, going)
    shuffled = {kind_of_place(line.place) for line, _ in moved(steady, steady_again)}
    return _difference(before, one, noise_added, noise_removed, shuffled)


def _is_another_sample(place: UnstablePlace, *, is_beside_old: bool) -> bool:
    """A new text beside the old one is an edit that has reached only one server."""
    if len(place.versions) >= _ROTATING:
        return True
    return not is_beside_old and not place.is_confirmed


def _difference(
    before: list[Line],
    after: list[Line],
    noise_added: list[Line],
    noise_removed: list[Line],
    shuffled: set[str] | None = None,
) -> Difference:
    before, after = without(before, noise_removed), without(after, noise_added)
    found = Difference(surplus(after, before), surplus(before, after), noise_added, noise_removed)
    if found.is_news or not (pairs := moved(before, after)):
        return found
    before, after = without_named(before, after)
    if shuffled:
        before, after = (
            [line for line in lines if kind_of_place(line.place) not in shuffled]
            for lines in (before, after)
        )
    if not moved(before, after) or arrangement(before) == arrangement(after):
        found.reordered, found.is_shuffled = [now for _, now in pairs], bool(shuffled)
    else:
        found.removed, found.added = [was for was, _ in pairs], [now for _, now in pairs]
    return found


class _Candidates:
    """Removed lines, each of which can be the earlier text of one added line."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._by_place: dict[str, dict[Line, None]] = defaultdict(dict)
        self._by_kind: dict[str, dict[Line, None]] = defaultdict(dict)
        for line in lines:
            self._by_place[line.place][line] = self._by_kind[kind_of_place(line.place)][line] = None

    def take(self, line: Line, is_match: Callable[[Line], bool]) -> list[Line]:
        # Lines from a state without a body have no place.
        kind = kind_of_place(line.place)
        for group in (self._by_place[line.place], self._by_kind[kind], self._by_place[""]):
            for _, was in zip(range(_MOST_CANDIDATES), group, strict=False):
                if is_match(was):
                    del self._by_place[was.place][was], self._by_kind[kind_of_place(was.place)][was]
                    return [was]
        return []


def _partners(one: Sequence[Line], other: Sequence[Line]) -> list[tuple[Line, Line]]:
    pairs = _paired(one, other, lambda line: line.place)
    one, other = without(one, [a for a, _ in pairs]), without(other, [b for _, b in pairs])
    return pairs + _paired(one, other, lambda line: kind_of_place(line.place))


def _paired(
    one: Sequence[Line], other: Sequence[Line], by: Callable[[Line], str]
) -> list[tuple[Line, Line]]:
    waiting: dict[str, deque[Line]] = defaultdict(deque)
    for line in other:
        waiting[by(line)].append(line)
    return [(line, waiting[by(line)].popleft()) for line in one if waiting[by(line)]]
