"""Features made from scores: what the word models and the first forest think of the page."""

from collections.abc import Iterator

import numpy as np

from crawlproj.maintext.blocks.arrays import (
    Column,
    Floats,
    group_mean,
    last_where,
    next_where,
    running,
    shifted,
)
from crawlproj.maintext.blocks.page import Page
from crawlproj.maintext.blocks.words import Words


def word_scales(page: Page) -> Floats:
    return _per_word(page.words)


def inline_scales(page: Page) -> Floats:
    return _per_word(page.inline_names)


def name_scales(page: Page) -> Floats:
    """The names of a box that holds the whole page tell no block from another."""
    damping: Floats = np.sqrt(1.02 - page.share)[page.names.owners]
    return _per_word(page.names) * damping


def _per_word(words: Words) -> Floats:
    return 1 / np.sqrt(np.bincount(words.owners)[words.owners])


def vocabulary_features(page: Page, word_weights: Floats, name_weights: Floats) -> Floats:
    words, names = page.words, page.names
    wording = np.bincount(words.owners, word_weights[words.buckets] * word_scales(page), page.size)
    boxes = len(page.parent)
    of_box = np.bincount(names.owners, name_weights[names.buckets] * name_scales(page), boxes)
    inline = page.inline_names
    inline_weights = name_weights[inline.buckets] * inline_scales(page)
    of_inline = np.bincount(inline.owners, inline_weights, page.size)
    naming = page.inherited(of_box) + of_inline
    both = np.stack([wording, naming])
    means = page.box_sums(both * page.length) / page.box_sums(page.length)
    rows = [
        both,
        both - means[:, :1],
        of_box[page.box],
        of_inline,
        page.inherited(np.minimum(of_box, 0)),
        naming - naming[page.unlinked.argmax()],
        shifted(wording, -1),
        shifted(wording, 1),
        wording[np.maximum(last_where(page.tagged("h1", "h6")), 0)],
        group_mean(page.style, wording, page.length),
        *(means[0, ring] for ring in page.rings[:4]),
    ]
    return np.vstack(rows, dtype=np.float32)


def score_features(page: Page, scores: Floats) -> Floats:
    return np.vstack([*_along_page(page, scores), *_in_boxes(page, scores)], dtype=np.float32)


def _along_page(page: Page, scores: Floats) -> Iterator[Column]:
    yield from (scores, scores / (scores.max() + 1e-6))
    yield from (shifted(scores, by) for by in (-2, -1, 1, 2))
    places = np.arange(page.size)
    totals = running(np.stack([scores * page.length, page.length]))
    for reach in 4, 15:
        for other in np.maximum(places - reach, 0), np.minimum(places + reach + 1, page.size):
            kept, length = abs(totals[:, other] - totals[:, places + (other > places)])
            yield kept / (length + 1)
    expected = totals[0, -1] + 1
    yield from (totals[0, :-1] / expected, 1 - totals[0, 1:] / expected, page.length / expected)
    yield from (np.full(page.size, each) for each in (expected, expected / totals[1, -1]))
    yield np.full(page.size, (scores * scores * page.length).sum() / expected)
    sure = scores > 0.7 * scores.max()
    before, after = last_where(sure), next_where(sure)
    yield np.where(before < 0, 1000, places - before)
    yield np.where(after == page.size, 1000, after - places)
    yield scores[np.maximum(last_where(page.tagged("h1", "h6")), 0)]


def _in_boxes(page: Page, scores: Floats) -> Iterator[Column]:
    kept, length, votes = page.box_sums(np.stack([scores * page.length, page.length, scores]))
    figures = np.stack([kept / length, kept / (kept[0] + 1), votes / (page.stop - page.start)])
    yield from (figures.take(ring, axis=1) for ring in page.rings)
    yield group_mean(page.style, scores, page.length)
    yield np.bincount(page.style, scores * page.length)[page.style] / (kept[0] + 1)
    yield group_mean(page.kind[page.box], scores, page.length)
    yield scores - group_mean(page.original, scores, page.length)
    # The box that would make the best answer if it were taken whole.
    fit = 2 * kept / (length + kept[0])
    best, places = fit.argmax(), np.arange(page.size)
    yield (page.start[best] <= places) & (places < page.stop[best])
    yield from (places - page.start[best], places - page.stop[best], np.full(page.size, fit[best]))
    yield fit[page.nearest(figures[1] > 0.5)[page.box]] / (fit[best] + 1e-6)
