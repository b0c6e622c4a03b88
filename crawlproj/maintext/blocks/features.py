"""What the first forest knows of each block. Any change here needs a newly trained model."""

from collections.abc import Iterator

import numpy as np

from crawlproj.maintext.blocks import words
from crawlproj.maintext.blocks.arrays import (
    Column,
    Floats,
    group_mean,
    last_where,
    next_where,
    running,
    shifted,
    table,
)
from crawlproj.maintext.blocks.cards import card_features
from crawlproj.maintext.blocks.hints import HINTS, hints_of
from crawlproj.maintext.blocks.measures import Measures

_PARAGRAPH = 80


def features(page: Measures) -> Floats:
    """A row for each feature, a column for each block."""
    marks = (page.counts[words.STOP] + page.counts[words.COMMA]) * page.length / page.sampled
    prose = np.where((page.unlinked >= _PARAGRAPH) & (marks > 0), page.unlinked, 0)
    groups = _text, _hints, _headline, _repeats, card_features
    rows = [row for group in groups for row in group(page)]
    rows += [*_place(page, prose), *_surroundings(page, prose), *_containers(page, prose, marks)]
    return table(rows, page.size)


def overlap(page: Measures, other: words.Words) -> tuple[Floats, Floats]:
    """The share of each block's words that are in `other`, and of those that the block has."""
    if not len(other.owners):
        return np.zeros(page.size), np.zeros(page.size)
    is_other = np.zeros(words.BUCKETS, bool)
    is_other[other.buckets] = True
    shared = np.bincount(page.words.owners, is_other[page.words.buckets], page.size)
    return shared / page.word_count, np.minimum(shared / len(other.owners), 1)


def _text(page: Measures) -> Iterator[Column]:
    yield from (page.length, page.unlinked, page.linked, page.strong, page.links, page.images)
    yield from (page.controls, page.tag, page.last_kind)
    yield np.minimum(page.first_kind, words.UPPER)
    kinds = [words.OTHER, words.STOP, words.COMMA, words.COLON, words.BAR, words.NEWLINE]
    yield page.counts[[*kinds, words.DIGIT, words.UPPER]] / page.sampled


def _hints(page: Measures) -> Iterator[Column]:
    # A hint counts for less on a box that holds most of the page.
    rows, boxes = np.divmod(page.hints.ravel().nonzero()[0], len(page.parent))
    weights, width = 1.05 - page.share[boxes], page.size + 1
    cells = len(page.hints) * width
    steps = np.bincount(rows * width + page.start[boxes], weights, cells)
    steps = steps - np.bincount(rows * width + page.stop[boxes], weights, cells)
    strength = steps.reshape(-1, width).cumsum(axis=1)[:, :-1].round(4)
    yield strength
    inline = hints_of(page.inline_names, page.inline_name_count)
    yield from (inline[HINTS[hint]].take(page.inline_name_of) for hint in ("byline", "caption"))
    for hint in "main_tag", "article_tag":
        yield page.for_all(page.unlinked[strength[HINTS[hint]] > 0].sum() / page.total)


def _headline(page: Measures) -> Iterator[Column]:
    of_block, of_title = overlap(page, page.title)
    yield from (of_block, of_title)
    # The description is often the start of the main text.
    described = np.multiply(*overlap(page, page.description))
    source = int(described.argmax())
    yield described
    is_near = (page.start <= source) & (source < page.stop)
    yield np.where(described[source] > 0.25, page.share[page.nearest(is_near)[page.box]], -1)
    likeness = of_block * of_title + 0.5 * page.tagged("h1") + 0.2 * page.tagged("h1", "h3")
    headline = int((likeness - 0.3 * page.linked).argmax())
    before = running(page.unlinked)[:-1]
    yield page.places - headline
    yield before - before[headline]
    # How far out from the headline one must go to take in this block too.
    around = (page.start <= headline) & (headline < page.stop)
    common = page.nearest(around)[page.box]
    yield page.share[common]
    yield around.sum() - page.inherited(around)
    # The nearest heading above often names what follows: "Related", "Comments".
    heading = page.heading
    yield page.places - heading
    yield np.where(heading < 0, -1, np.array([page.tag, page.length, page.linked]).take(heading, 1))


def _repeats(page: Measures) -> Iterator[Column]:
    yield np.bincount(page.original)[page.original]
    yield page.original != page.places
    count = np.bincount(page.style)[page.style]
    length = np.bincount(page.style, page.length)[page.style]
    yield from (count, length / count, length / page.total)
    yield group_mean(page.style, page.linked, page.length)
    sizes = np.bincount(page.twin)
    yield from (sizes[page.twin[page.outermost[ring]]] for ring in page.rings[:2])
    # Words that recur in the page's long paragraphs tell of its subject.
    owners, buckets = page.words.owners, page.words.buckets
    in_paragraph = (page.unlinked >= _PARAGRAPH)[owners]
    uses = np.bincount(buckets, in_paragraph)[buckets]
    yield np.bincount(owners, uses > in_paragraph, page.size) / page.word_count


def _place(page: Measures, prose: Floats) -> Iterator[Column]:
    places, depth, all_prose = page.places, page.depth, prose.sum()
    yield places / page.size
    yield running(page.length)[:-1] / page.total
    passed = running(prose) / (all_prose + 1)
    yield from (passed[:-1], 1 - passed[1:])
    yield places - last_where(prose > 0)
    yield next_where(prose > 0) - places
    yield depth - (depth * prose).sum() / (all_prose + 1)
    yield from (depth - shifted(depth, by) for by in (-1, 1))
    yield page.for_all(all_prose, all_prose / page.total, page.unlinked.sum() / page.total)


def _surroundings(page: Measures, prose: Floats) -> Iterator[Column]:
    own: Floats = np.array([page.length, page.linked, page.tag], dtype=float)
    yield from (shifted(own, by) for by in (-1, 1))
    totals = running(np.array([page.length, page.unlinked, prose]))
    for reach in 3, 10:
        start, stop = page.places - reach, page.places + (reach + 1)
        sums = totals.take(stop, axis=1, mode="clip") - totals.take(start, axis=1, mode="clip")
        yield sums[1:] / sums[0]


def _containers(page: Measures, prose: Floats, marks: Floats) -> Iterator[Column]:
    sums = page.box_sums(np.array([page.length, page.unlinked, prose, marks, page.images]))
    length, unlinked, box_prose, box_marks, images = sums
    blocks = page.stop - page.start
    # Readability's idea: paragraphs vote for their parent, and less for their grandparent.
    votes = np.bincount(page.rings[0], prose, len(blocks))
    votes += np.bincount(page.rings[1], prose / 2, len(blocks))
    figures = np.array(
        [
            page.share,
            unlinked / length,
            box_prose / (prose.sum() + 1),
            length / blocks,
            votes / (votes.max() + 1),
            box_marks / length,
            images / blocks,
            blocks,
        ]
    )
    for ring, shown in zip(page.rings, (8, 8, 5, 7, 5), strict=True):
        yield figures[:shown].take(ring, axis=1)
    places, best = page.places, votes.argmax()
    yield from (places - page.start[best], places - page.stop[best])
    yield (places - page.start[page.rings[0]]) / blocks[page.rings[0]]
