"""What a page is for. A row of goods is the content of a listing, but not of a product's page."""

import numpy as np

from crawlproj.maintext.blocks.arrays import Floats, Ints
from crawlproj.maintext.blocks.measures import Measures
from crawlproj.maintext.blocks.words import BUCKETS

PURPOSES = ("article", "product", "listing", "forum", "service")
_LONGEST_LABEL = 60


def purpose_words(page: Measures) -> list[Ints]:
    """The different words of the page's markup and title, and those of its short lines."""
    # A word has other weights in each role, so each role shifts the buckets.
    markup = np.concatenate(
        [page.names.buckets, page.declared.buckets + 7, page.title.buckets + 13]
    )
    labels = page.words.buckets[(page.length < _LONGEST_LABEL)[page.words.owners]] + 29
    return [_different(markup), _different(labels)]


def purpose_features(page: Measures, weights: Floats) -> Floats:
    """A row for each purpose. `weights` has a row for each bucket and a column for each purpose."""
    bags = (
        np.full(len(bag), max(len(bag), 1) ** -0.5, np.float32) @ weights.take(bag, 0)
        for bag in purpose_words(page)
    )
    return page.for_all(*np.add(*bags)).astype(np.float32)


def _different(buckets: Ints) -> Ints:
    is_used = np.zeros(BUCKETS, bool)
    is_used[buckets & BUCKETS - 1] = True
    return is_used.nonzero()[0]
