"""Learns a template from samples: first what they repeat, then their containers, then the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from statistics import median

from crawlproj.maintext.template import copies, titles
from crawlproj.maintext.template.compared import ComparedSample
from crawlproj.maintext.template.rules import Layout, Template, totals
from crawlproj.maintext.template.sample import (
    ACTIVE,
    DATA,
    FILE,
    HEADING,
    POINTER,
    STAMP,
    TITLED,
    Piece,
    Sample,
    key_of,
)

_CONTAINED = 0.9
_NEARLY_ALL, _MOST, _RARE = 0.8, 0.6, 0.15
# A text is common on this share of the pages that have its zone.
_COMMON = 0.3
# Two pages may well share a sentence, so it takes three to drop text inside a container.
_FEWEST_INSIDE = 3
_SHORTEST_NOTICE = 40
_MOST_STAMPS = 3
_MOST_TEXTS_OF_A_PIECE = 4


def learn(samples: Iterable[Sample]) -> Template:
    """The order of the samples makes no difference. One page alone teaches nothing."""
    given = list(samples)
    pages = copies.distinct(given)
    zones = _common(pages, copies.repeated_keys(pages, copies.own_headlines(given)))
    common = set(zones)
    compared = [ComparedSample(page, common) for page in pages]
    containers = _containers(compared)
    for page in compared:
        page.settle(containers)
    texts: set[int] = set()
    frames: set[int] = set()
    for group in _by_language(compared):
        texts |= _outer_texts(group)
        frames |= _outer_frames(group)
    layouts = []
    for container in sorted(containers):
        group = [page for page in compared if page.holds(container)]
        layouts.append(_layout(container, group))
    return Template(
        tuple(layouts),
        frozenset(common),
        frozenset(texts),
        frozenset(frames),
        _pieces(pages),
        titles.site_names(pages),
        _varying_links(compared),
        _shared_files(pages),
        _closings(compared),
        frozenset(zones.values()),
        frozenset(
            zones[keys[1]] for page in pages for keys in page.keys if keys[1:] and keys[1] in zones
        ),
    )


def _common(pages: list[Sample], repeated: set[int]) -> dict[int, int]:
    """The keys of the texts that many pages have, each with its zone."""
    zones = Counter(
        (page.language, zone) for page in pages for zone in {place.zone for place in page.places}
    )
    counts = Counter(
        found
        for page in pages
        for found in {
            (page.language, page.places[line.place].zone, key)
            for line, keys in zip(page.lines, page.keys, strict=True)
            for key in keys
            if key in repeated
        }
    )
    return {
        key: zone
        for (language, zone, key), count in counts.items()
        if count >= _COMMON * zones[language, zone]
    }


def _by_language(pages: list[ComparedSample]) -> Iterator[list[ComparedSample]]:
    yield pages
    languages = {page.language for page in pages}
    for language in languages if len(languages) > 1 else ():
        yield [page for page in pages if page.language == language]


def _by_kind(pages: list[ComparedSample]) -> Iterator[list[ComparedSample]]:
    """Posts and listings share a container, but have their headlines in different places."""
    for group in _by_language(pages):
        yield group
        headlines = {page.headline for page in group}
        for headline in headlines - {None} if len(headlines) > 1 else ():
            kind = [page for page in group if page.headline == headline]
            if len(kind) >= _RARE * len(group):
                yield kind


def _containers(pages: list[ComparedSample]) -> set[int]:
    """The places that hold a page's own text on nearly every page that has them."""
    shares: defaultdict[int, list[float]] = defaultdict(list)
    for page in pages:
        if not page.shares[0]:
            continue
        parents = {place.parent for place in page.places}
        for index, place in enumerate(page.places):
            if place.is_named or index in parents:
                shares[place.path].append(page.shares[index])
    return {
        path
        for path, found in shares.items()
        if sum(share >= _CONTAINED for share in found) >= max(2, 0.5 * len(found))
        and sum(share >= _MOST for share in found) >= _NEARLY_ALL * len(found)
    }


def _outer_texts(pages: list[ComparedSample]) -> set[int]:
    counts = Counter(
        key
        for page in pages
        if page.span is not None
        for key in {
            key for index, keys in enumerate(page.keys) if index not in page.span for key in keys
        }
    )
    return {key for key, count in counts.items() if count > 1}


def _outer_frames(pages: list[ComparedSample]) -> set[int]:
    """The places outside the content that hold nothing but links and repeated text."""
    present: Counter[int] = Counter()
    frames: Counter[int] = Counter()
    for page in pages:
        if (span := page.span) is None:
            continue
        inside = page.count_in(span)
        for index, place in enumerate(page.places):
            present[place.path] += 1
            frames[place.path] += not (inside[index] or page.prose[index])
    return {path for path, count in frames.items() if count >= max(2, _NEARLY_ALL * present[path])}


def _layout(container: int, pages: list[ComparedSample]) -> Layout:
    head: set[int] = set()
    tail: set[int] = set()
    frames: set[int] = set()
    link_lists: set[int] = set()
    varying: set[int] = set()
    for group in _by_kind(pages):
        least = max(_FEWEST_INSIDE, _NEARLY_ALL * len(group))
        counts = Counter(key for page in group for key in page.common_keys)
        usual = {key for key, count in counts.items() if count >= least}
        for found, ends in zip((head, tail), _edge_keys(container, group), strict=True):
            found |= {key for key in usual if ends[key] >= _MOST * counts[key]}
        for path, is_frame, varies in _inner_frames(container, group, usual, least):
            (frames if is_frame else link_lists).add(path)
            if is_frame and varies:
                varying.add(path)
    return Layout(container, *map(frozenset, (head, tail, frames, link_lists - frames, varying)))


def _edge_keys(container: int, pages: list[ComparedSample]) -> tuple[Counter[int], Counter[int]]:
    counts: tuple[Counter[int], Counter[int]] = (Counter(), Counter())
    for page in pages:
        for found, keys in zip(counts, page.edge_keys(page.span_of(container)), strict=True):
            found.update(keys)
    return counts


def _inner_frames(
    container: int, pages: list[ComparedSample], usual: set[int], least: float
) -> Iterator[tuple[int, bool, bool]]:
    """The named places in a container that hold no prose.

    With each comes whether it is surely template, and whether its lines differ on most pages.
    """
    shares: defaultdict[int, list[float]] = defaultdict(list)
    bare: Counter[int] = Counter()
    tools: Counter[int] = Counter()
    contents: Counter[int] = Counter()
    links: Counter[int] = Counter()
    buttons: Counter[int] = Counter()
    changing: Counter[int] = Counter()
    for page in pages:
        inside = page.count_in(page.span_of(container))
        found_tools = [page.lines[e] for e in page.possible_tools if _is_tool(page, e, usual)]
        tool = totals(page.places, found_tools, [1] * len(found_tools))
        pointers, fixed, others, varying, button = page.line_counts
        for index, place in enumerate(page.places):
            if not (place.is_named and inside[index]):
                continue
            shares[place.path].append(page.body_shares[index])
            contents[place.path] += pointers[index] > 0 and fixed[index] >= max(
                2, _MOST * inside[index]
            )
            changing[place.path] += varying[index] > 0
            if not page.prose[index]:
                bare[place.path] += 1
                tools[place.path] += tool[index] > 0
                buttons[place.path] += button[index] > 0 and not varying[index]
                links[place.path] += others[index] > 0
    for path, found in shares.items():
        if median(found) > 0.3:
            continue
        is_bare = bare[path] >= 0.9 * len(found)
        # A table of contents or an edit button is only on the pages that are long enough.
        most = max(2, _NEARLY_ALL * len(found))
        is_contents = contents[path] >= most and bare[path] >= 0.5 * len(found)
        is_fixed = is_contents or (is_bare and buttons[path] >= most)
        if (is_bare and tools[path] >= least) or (is_fixed and len(found) >= _RARE * len(pages)):
            yield path, True, changing[path] > 0.5 * len(found)
        elif is_bare and links[path] >= least:
            yield path, False, True


def _is_tool(page: ComparedSample, index: int, usual: set[int]) -> bool:
    """A repeated link, field or notice. A repeated heading or label is no sign of template."""
    line = page.lines[index]
    if line.flags & STAMP and not line.flags & DATA:
        # The dates of a listing's entries are a part of it.
        return page.lines_in[line.place] <= _MOST_STAMPS
    if line.flags & DATA and not line.flags & POINTER:
        return False
    if usual.isdisjoint(page.droppable_keys(index)):
        return False
    is_notice = line.length >= _SHORTEST_NOTICE and not line.flags & HEADING
    return is_notice or bool(line.flags & ACTIVE)


def _varying_links(pages: list[ComparedSample]) -> frozenset[int]:
    """The repeated lines whose links lead elsewhere on most pages."""
    targets: defaultdict[int, list[int]] = defaultdict(list)
    for page in pages:
        pairs = zip(page.lines, page.keys, strict=True)
        found = {key: line.target for line, keys in pairs if line.target for key in keys}
        for key, target in found.items():
            targets[key].append(target)
    return frozenset(
        key for key, found in targets.items() if len(set(found)) > max(1, 0.5 * len(found))
    )


def _shared_files(pages: list[Sample]) -> frozenset[int]:
    counts = Counter(
        target
        for page in pages
        for target in {line.target for line in page.lines if line.flags & FILE}
    )
    least = max(_FEWEST_INSIDE, _RARE * len(pages))
    return frozenset(target for target, count in counts.items() if count >= least)


def _closings(pages: list[ComparedSample]) -> frozenset[int]:
    """A text under the own subheadings of several pages belongs to none of them."""
    headings: defaultdict[int, set[int]] = defaultdict(set)
    for page in pages:
        heading = None
        for line, keys, own in zip(page.lines, page.keys, page.own, strict=True):
            if line.flags & HEADING:
                heading = line.text if own and not line.flags & TITLED else None
            elif heading is not None:
                for key in keys:
                    headings[key].add(heading)
    return frozenset(key for key, found in headings.items() if len(found) >= _FEWEST_INSIDE)


def _pieces(pages: list[Sample]) -> frozenset[int]:
    """The links whose markup always has the same few texts, beside ever different blocks."""
    styles: defaultdict[int, list[tuple[int, Piece]]] = defaultdict(list)
    for number, page in enumerate(pages):
        for piece in page.pieces:
            styles[piece.style].append((number, piece))
    found = set()
    for style, uses in styles.items():
        texts = {piece.text for _, piece in uses}
        for text in texts if len(texts) <= _MOST_TEXTS_OF_A_PIECE else ():
            numbers = {number for number, piece in uses if piece.text == text}
            hosts = {piece.host for _, piece in uses if piece.text == text}
            if len(numbers) >= max(2, 0.1 * len(pages)) and len(hosts) >= 2:
                found.add(key_of(style, text))
    return frozenset(found)
