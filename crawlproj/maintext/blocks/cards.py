"""Features of cards: like boxes side by side, as of the goods in a shop or the posts of a forum."""

from collections.abc import Iterator

import numpy as np

from crawlproj.maintext.blocks.arrays import Column, running
from crawlproj.maintext.blocks.measures import Measures
from crawlproj.maintext.blocks.words import CURRENCY

_FEWEST_CARDS = 3
_LONGEST_PRICE = 60


def card_features(page: Measures) -> Iterator[Column]:
    is_price = (page.counts[CURRENCY] > 0) & (page.length < _LONGEST_PRICE)
    own = [is_price, page.controls, page.links, page.images, page.tagged("h1", "h6")]
    sums = page.box_sums(np.array(own))
    yield from (is_price, sums[:2].take(page.rings[1], axis=1), sums[1][page.rings[3]])

    blocks, twins = page.stop - page.start, np.bincount(page.twin)[page.twin]
    card = page.nearest((twins >= _FEWEST_CARDS) & (blocks > 1))[page.box]
    in_card, group = card > 0, page.twin[card]
    lengths = np.bincount(group, page.length * in_card)
    length, longest, first = lengths[group], lengths.max(), page.start[group]
    headline = int(page.tagged("h1").argmax())
    # The first group below the headline is often what the page is for.
    rank = (in_card & (page.places == first) & (first > headline)).cumsum()
    figures = [twins[card], blocks[card], page.box_length[card], first - headline, rank]
    figures += [length / page.total, length / (longest + 1)]
    yield np.where(in_card, sums.take(card, axis=1), -1)
    yield np.where(in_card, np.array(figures), -1)
    headings = running(page.tagged("h1", "h3"))[1:]
    yield headings - headings[headline]
    in_cards = page.unlinked[in_card].sum() / (page.unlinked.sum() + 1)
    yield page.for_all(np.count_nonzero(is_price) / page.size, in_cards, longest / page.total)
