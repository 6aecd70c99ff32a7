"""The weights of rows in a fit, as 64-bit integers. None stands for a weight of 1 each."""

from typing import Any, TypeAlias

import numpy as np

from vcgrowth._base.types import Array, Indices, Labels

Weights: TypeAlias = Array | None

# Their greatest sum. Doubles hold a few such sums exactly, which the fit of polygons needs.
MOST_WEIGHT = 2**48


def or_ones(weights: Weights, size: int) -> Array:
    return np.ones(size, dtype=np.int64) if weights is None else weights


def of_rows(weights: Weights, rows: Indices | Labels) -> Weights:
    return None if weights is None else weights[rows]


def weight_of(marked: Labels, weights: Weights) -> Any:
    """The exact total on the marked rows. It also takes arrays of Python's ints or fractions."""
    return int(np.count_nonzero(marked)) if weights is None else sum_of(weights[marked])


def sum_of(weights: Array) -> Any:
    return weights.sum() if weights.dtype == object else int(weights.sum())


def net_votes(groups: Indices, labels: Labels, weights: Weights, count: int = 0) -> Array:
    """For each of at least `count` groups, the weight of its labels 1 less that of its labels 0."""
    each = 1 if weights is None else weights
    return np.bincount(groups, np.where(labels, each, -each), count).astype(np.int64)


def rounded(weights: Array) -> Array:
    """Whole weights of any size, scaled down to `MOST_WEIGHT`. Only a zero becomes 0."""
    unit = max(-(-sum_of(weights) // (MOST_WEIGHT - len(weights))), 1)
    return np.asarray(-(-weights // unit), dtype=np.int64)
