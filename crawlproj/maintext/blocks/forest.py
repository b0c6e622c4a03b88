"""Evaluates boosted trees on all of a page's blocks at once.

This is QuickScorer (Lucchese and others, 2015): every test that sends a block to the right rules
out the leaves on its left, and the block ends in the leftmost leaf that remains.
"""

from typing import NamedTuple

import numpy as np

from crawlproj.maintext.blocks.arrays import Floats, Ints, sigmoid

LEAVES = 16
# Keeps the working arrays in the processor's cache, however long the page.
_CHUNK = 128
_masks = np.arange(1 << LEAVES)
_FIRST_CLEAR_BIT = np.log2(~_masks & (_masks + 1)).astype(np.uint8)


class Forest(NamedTuple):
    # These three have a row for each test and a column for each tree.
    features: Ints
    thresholds: Floats
    left_leaves: Ints
    # A row for each tree.
    leaf_values: Floats

    def predict(self, rows: Floats) -> Floats:
        """The probability for each column of `rows`."""
        starts = range(0, rows.shape[1], _CHUNK)
        return sigmoid(np.concatenate([self._logits(rows[:, at : at + _CHUNK]) for at in starts]))

    def _logits(self, rows: Floats) -> Floats:
        goes_right = rows.take(self.features, axis=0) > self.thresholds[..., None]
        masks = goes_right.view(np.uint8).astype(np.uint16)
        masks *= self.left_leaves[..., None]
        firsts = np.arange(0, self.leaf_values.size, LEAVES)
        leaves = _FIRST_CLEAR_BIT.take(np.bitwise_or.reduce(masks)) + firsts[:, None]
        logits: Floats = self.leaf_values.take(leaves).sum(axis=0, dtype=float)
        return logits
