"""Array types and the few operations that the features share.

Most pages are so small that a call costs more than its arithmetic. So the engine uses array
methods and `np.array` in place of `np.cumsum`, `np.stack` and numpy's other wrappers in Python.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]
Column = Floats | Ints | Flags


def table(rows: list[Column], width: int) -> Floats:
    """Rows, and groups of rows, one below the other."""
    return np.concatenate(rows, axis=None, dtype=np.float32).reshape(-1, width)


def running(values: Column) -> Floats:
    """Totals along the last axis, from 0: `running(x)[b] - running(x)[a]` sums `x[a:b]`."""
    totals = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    values.cumsum(axis=-1, out=totals[..., 1:])
    return totals


def shifted(values: Column, by: int) -> Floats:
    """Each block's view of the block `by` places on; -1 past the ends of the page."""
    moved = np.empty(values.shape)
    moved.fill(-1)
    if by > 0:
        moved[..., :-by] = values[..., by:]
    else:
        moved[..., -by:] = values[..., :by]
    return moved


def last_where(flags: Flags) -> Ints:
    """The nearest flagged place at or before each place, or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))


def next_where(flags: Flags) -> Ints:
    """The nearest flagged place at or after each place, or the length."""
    return len(flags) - 1 - last_where(flags[::-1])[::-1]


def group_mean(groups: Ints, values: Column, weights: Floats) -> Floats:
    """For each member, the weighted mean over its group."""
    return (np.bincount(groups, values * weights) / (np.bincount(groups, weights) + 1e-9))[groups]


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def amid(flags: Flags) -> Flags:
    """From the first flagged place to the last."""
    return np.logical_or.accumulate(flags) & np.logical_or.accumulate(flags[::-1])[::-1]
