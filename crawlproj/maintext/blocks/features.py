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
)
from crawlproj.maintext.blocks.hints import HINTS, hints_of
from crawlproj.maintext.blocks.page import Page

_PARAGRAPH = 80


def features(page: Page) -> Floats:
    """A row for each feature, a column for each block."""
    marks = (page.counts[words.STOP] + page.counts[words.COMMA]) * page.length / page.sampled
    prose = np.where((page.unlinked >= _PARAGRAPH) & (marks > 0), page.unlinked, 0)
    groups = _text, _hints, _headline, _repeats
    rows = [row for group in groups for row in group(page)]
    rows += [*_place(page, prose), *_surroundings(page, prose), *_containers(page, prose, marks)]
    return np.vstack(rows, dtype=np.float32)


def overlap(page: Page, other: words.Words) -> tuple[Floats, Floats]:
    """The share of each block's words that are in `other`, and of those that the block has."""
    is_other = np.zeros(words.BUCKETS, bool)
    is_other[other.buckets] = True
    shared = np.bincount(page.words.owners, is_other[page.words.buckets], page.size)
    count = np.bincount(page.words.owners, minlength=page.size)
    return shared / np.maximum(count, 1), np.minimum(shared / max(len(other.owners), 1), 1)


def _text(page: Page) -> Iterator[Column]:
    yield from (page.length, page.unlinked, page.linked, page.strong, page.links, page.images)
    yield from (page.controls, page.tag, page.last_kind)
    yield np.minimum(page.first_kind, words.UPPER)
    kinds = [words.OTHER, words.STOP, words.COMMA, words.COLON, words.BAR, words.NEWLINE]
    yield page.counts[[*kinds, words.DIGIT, words.UPPER]] / page.sampled


def _hints(page: Page) -> Iterator[Column]:
    # A hint counts for less on a box that holds most of the page.
    rows, boxes = np.nonzero(page.hints)
    weights, width = 1.05 - page.share[boxes], page.size + 1
    cells = len(page.hints) * width
    steps = np.bincount(rows * width + page.start[boxes], weights, cells)
    steps = steps - np.bincount(rows * width + page.stop[boxes], weights, cells)
    strength = steps.reshape(-1, width).cumsum(axis=1)[:, :-1].round(4)
    yield strength
    yield hints_of(page.inline_names, page.size)[[HINTS["byline"], HINTS["caption"]]]
    for hint in "main_tag", "article_tag":
        yield np.full(page.size, page.unlinked[page.within(hint)].sum() / page.length.sum())


def _headline(page: Page) -> Iterator[Column]:
    of_block, of_title = overlap(page, page.title)
    yield from (of_block, of_title)
    # The description is often the start of the main text.
    described = np.prod(overlap(page, page.description), axis=0)
    source = int(described.argmax())
    yield described
    is_near = (page.start <= source) & (source < page.stop)
    yield np.where(described[source] > 0.25, page.share[page.nearest(is_near)[page.box]], -1)
    likeness = of_block * of_title + 0.5 * page.tagged("h1") + 0.2 * page.tagged("h1", "h3")
    headline = int(np.argmax(likeness - 0.3 * page.linked))
    before = running(page.unlinked)[:-1]
    yield np.arange(page.size) - headline
    yield before - before[headline]
    # How far out from the headline one must go to take in this block too.
    around = (page.start <= headline) & (headline < page.stop)
    common = page.nearest(around)[page.box]
    yield page.share[common]
    yield around.sum() - page.inherited(around)
    # The nearest heading above often names what follows: "Related", "Comments".
    heading = last_where(page.tagged("h1", "h6"))
    yield np.arange(page.size) - heading
    yield np.where(heading < 0, -1, np.stack([page.tag, page.length, page.linked])[:, heading])


def _repeats(page: Page) -> Iterator[Column]:
    yield np.bincount(page.original)[page.original]
    yield page.original != np.arange(page.size)
    count = np.bincount(page.style)[page.style]
    length = np.bincount(page.style, page.length)[page.style]
    yield from (count, length / count, length / page.length.sum())
    yield group_mean(page.style, page.linked, page.length)
    twins = page.parent * len(page.parent) + page.kind
    _, groups, sizes = np.unique(twins, return_inverse=True, return_counts=True)
    yield from (sizes[groups[page.outermost[ring]]] for ring in page.rings[:2])
    # Words that recur in the page's long paragraphs tell of its subject.
    owners, buckets = page.words.owners, page.words.buckets
    uses = np.bincount(buckets, (page.unlinked >= _PARAGRAPH)[owners])[buckets]
    uses = uses - (page.unlinked >= _PARAGRAPH)[owners]
    count = np.maximum(np.bincount(owners, minlength=page.size), 1)
    yield np.bincount(owners, uses > 0, page.size) / count


def _place(page: Page, prose: Floats) -> Iterator[Column]:
    places = np.arange(page.size)
    yield places / page.size
    yield running(page.length)[:-1] / page.length.sum()
    yield running(prose)[:-1] / (prose.sum() + 1)
    yield 1 - running(prose)[1:] / (prose.sum() + 1)
    yield places - last_where(prose > 0)
    yield next_where(prose > 0) - places
    depth = page.inherited(np.ones(len(page.parent)))
    yield depth - (depth * prose).sum() / (prose.sum() + 1)
    yield from (depth - shifted(depth, by) for by in (-1, 1))
    total = page.length.sum()
    for figure in prose.sum(), prose.sum() / total, page.unlinked.sum() / total:
        yield np.full(page.size, figure)


def _surroundings(page: Page, prose: Floats) -> Iterator[Column]:
    own = np.stack([page.length, page.linked, page.tag], dtype=float)
    yield from (shifted(own, by) for by in (-1, 1))
    totals = running(np.stack([page.length, page.unlinked, prose]))
    places = np.arange(page.size)
    for reach in 3, 10:
        stop, start = np.minimum(places + reach + 1, page.size), np.maximum(places - reach, 0)
        sums = totals[:, stop] - totals[:, start]
        yield sums[1:] / sums[0]


def _containers(page: Page, prose: Floats, marks: Floats) -> Iterator[Column]:
    sums = page.box_sums(np.stack([page.length, page.unlinked, prose, marks, page.images]))
    length, unlinked, box_prose, box_marks, images = sums
    blocks = page.stop - page.start
    # Readability's idea: paragraphs vote for their parent, and less for their grandparent.
    votes = np.bincount(page.rings[0], prose, len(blocks))
    votes += np.bincount(page.rings[1], prose / 2, len(blocks))
    figures = np.stack(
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
    places, best = np.arange(page.size), votes.argmax()
    yield from (places - page.start[best], places - page.stop[best])
    yield (places - page.start[page.rings[0]]) / blocks[page.rings[0]]
