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
    table,
)
from crawlproj.maintext.blocks.measures import Measures
from crawlproj.maintext.blocks.words import Words


def word_scales(page: Measures) -> Floats:
    return _per_word(page.words)


def inline_scales(page: Measures) -> Floats:
    return _per_word(page.inline_names)


def name_scales(page: Measures) -> Floats:
    return _per_word(page.names)


def box_damping(page: Measures) -> Floats:
    """The names of a box that holds the whole page tell no block from another."""
    damping: Floats = np.sqrt(1.02 - page.share)
    return damping


def _per_word(words: Words) -> Floats:
    return (1 / np.sqrt(np.maximum(np.bincount(words.owners), 1))).take(words.owners)


def vocabulary_features(page: Measures, word_weights: Floats, name_weights: Floats) -> Floats:
    words, names = page.words, page.names
    sums = np.bincount(words.owners, word_weights.take(words.buckets), page.size)
    wording = sums / np.sqrt(page.word_count)
    weights = name_weights.take(names.buckets) * name_scales(page)
    of_box = np.bincount(names.owners, weights, page.name_count)[page.name_of] * box_damping(page)
    inline = page.inline_names
    weights = name_weights.take(inline.buckets) * inline_scales(page)
    of_inline = np.bincount(inline.owners, weights, page.inline_name_count)[page.inline_name_of]
    naming = page.inherited(of_box) + of_inline
    both = np.array([wording, naming])
    means = page.box_sums(both * page.length) / page.box_length
    rows = [
        both,
        both - means[:, :1],
        of_box[page.box],
        of_inline,
        page.inherited(np.minimum(of_box, 0)),
        naming - naming[page.unlinked.argmax()],
        shifted(wording, -1),
        shifted(wording, 1),
        wording[np.maximum(page.heading, 0)],
        group_mean(page.style, wording, page.length),
        *(means[0][ring] for ring in page.rings[:4]),
    ]
    return table(rows, page.size)


def score_features(page: Measures, scores: Floats) -> Floats:
    return table([*_along_page(page, scores), *_in_boxes(page, scores)], page.size)


def _along_page(page: Measures, scores: Floats) -> Iterator[Column]:
    best = scores.max()
    yield from (scores, scores / (best + 1e-6))
    yield from (shifted(scores, by) for by in (-2, -1, 1, 2))
    places = page.places
    totals = running(np.array([scores * page.length, page.length]))
    for reach in 4, 15:
        behind = totals[:, :-1] - totals.take(places - reach, axis=1, mode="clip")
        ahead = totals.take(places + (reach + 1), axis=1, mode="clip") - totals[:, 1:]
        yield from (sums[0] / (sums[1] + 1) for sums in (behind, ahead))
    expected = totals[0, -1] + 1
    yield from (totals[0, :-1] / expected, 1 - totals[0, 1:] / expected, page.length / expected)
    sureness = (scores * scores * page.length).sum() / expected
    yield page.for_all(expected, expected / totals[1, -1], sureness)
    sure = scores > 0.7 * best
    before, after = last_where(sure), next_where(sure)
    yield np.where(before < 0, 1000, places - before)
    yield np.where(after == page.size, 1000, after - places)
    yield scores[np.maximum(page.heading, 0)]


def _in_boxes(page: Measures, scores: Floats) -> Iterator[Column]:
    kept, length, votes = page.box_sums(np.array([scores * page.length, page.length, scores]))
    figures = np.array([kept / length, kept / (kept[0] + 1), votes / (page.stop - page.start)])
    yield from (figures.take(ring, axis=1) for ring in page.rings)
    yield group_mean(page.style, scores, page.length)
    yield np.bincount(page.style, scores * page.length)[page.style] / (kept[0] + 1)
    yield group_mean(page.kind[page.box], scores, page.length)
    yield scores - group_mean(page.original, scores, page.length)
    # The box that would make the best answer if it were taken whole.
    fit = 2 * kept / (length + kept[0])
    best, places = fit.argmax(), page.places
    yield (page.start[best] <= places) & (places < page.stop[best])
    yield from (places - page.start[best], places - page.stop[best], page.for_all(fit[best]))
    yield fit[page.nearest(figures[1] > 0.5)[page.box]] / (fit[best] + 1e-6)
