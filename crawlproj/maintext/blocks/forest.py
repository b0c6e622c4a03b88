"""Evaluates boosted trees on all of a page's blocks at once.

This is QuickScorer (Lucchese and others, 2015): every test that sends a block to the right rules
out the leaves on its left, and the block ends in the leftmost leaf that remains.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crawlproj.maintext.blocks.arrays import Floats, Ints, sigmoid

LEAVES = 16
# Bounds the working arrays, however long the page.
_CHUNK = 512


def _first_clear_bits() -> Ints:
    bits = np.zeros(1 << LEAVES, np.uint8)
    for bit in range(1, LEAVES):
        bits[(1 << bit) - 1 :: 2 << bit] = bit
    return bits


_FIRST_CLEAR_BIT = _first_clear_bits()


@dataclass
class Forest:
    # These three have a row for each test and a column for each tree.
    features: Ints
    thresholds: Floats
    left_leaves: Ints
    # A row for each tree.
    leaf_values: Floats

    @property
    def arrays(self) -> list[Ints | Floats]:
        return [self.features, self.thresholds, self.left_leaves, self.leaf_values]

    def predict(self, rows: Floats) -> Floats:
        """The probability for each column of `rows`."""
        starts = range(0, rows.shape[1], _CHUNK)
        return sigmoid(np.concatenate([self._logits(rows[:, at : at + _CHUNK]) for at in starts]))

    @cached_property
    def _different_tests(self) -> tuple[Ints, Floats, Ints]:
        """Trees share many tests. Gives their features and thresholds, and each test's number."""
        # numpy sorts and compares complex numbers as pairs.
        tests, numbers = np.unique(self.features + 1j * self.thresholds, return_inverse=True)
        thresholds = tests.imag.astype(self.thresholds.dtype)[:, None]
        return tests.real.astype(np.intp), thresholds, numbers.reshape(self.features.shape)

    def _logits(self, rows: Floats) -> Floats:
        features, thresholds, numbers = self._different_tests
        goes_right = rows.take(features, axis=0) > thresholds
        masks = goes_right.view(np.uint8).astype(np.uint16).take(numbers, axis=0)
        masks *= self.left_leaves[..., None]
        firsts = np.arange(0, self.leaf_values.size, LEAVES)
        leaves = _FIRST_CLEAR_BIT.take(np.bitwise_or.reduce(masks)) + firsts[:, None]
        logits: Floats = self.leaf_values.take(leaves).sum(axis=0, dtype=float)
        return logits
