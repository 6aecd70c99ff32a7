"""Greedy set cover: small sets of rows whose labels no stump, or no box, can produce.

Each round covers at least one of the 2m directions, and all rounds take O(n·m + m²).
"""

from collections.abc import Callable

import numpy as np

from vcgrowth._base.types import Array, Indices, Labels
from vcgrowth._work import Work

# Past this, making sure that no row is needless costs more than it tells.
_MOST_ROWS_TO_PRUNE = 64


def stump_directions(values: Array, labels: Labels) -> Labels:
    """For each column, whether the ones all lie above the zeros; then the same for below."""
    ones, zeros = values[labels], values[~labels]
    if not len(ones) or not len(zeros):
        return np.ones(2 * values.shape[1], dtype=bool)
    return np.concatenate([ones.min(0) > zeros.max(0), ones.max(0) < zeros.min(0)])


def against_stumps(values: Array, labels: Labels, work: Work) -> Indices:
    """Add the worst pair of a direction that still works, until none does."""
    ones, zeros, dim = np.flatnonzero(labels), np.flatnonzero(~labels), values.shape[1]
    rows, working = set(), np.ones(2 * dim, dtype=bool)
    while working.any():
        work.check()
        below, column = divmod(int(working.argmax()), dim)
        upper, lower = (zeros, ones) if below else (ones, zeros)
        pair = [upper[values[upper, column].argmin()], lower[values[lower, column].argmax()]]
        rows.update(pair)
        working &= stump_directions(values[pair], labels[pair])
    return _pruned(rows, lambda kept: not stump_directions(values[kept], labels[kept]).any())


def trapped_zeros(values: Array, labels: Labels) -> Indices:
    """The rows with label 0 inside the bounding box of the ones."""
    if not labels.any():
        return np.empty(0, dtype=np.intp)
    ones = values[labels]
    return np.flatnonzero(((ones.min(0) <= values) & (values <= ones.max(0))).all(1) & ~labels)


def against_boxes(values: Array, labels: Labels, zero: int, work: Work) -> Indices:
    """A trapped zero, and ones that bound it on all sides."""
    ones, point = np.flatnonzero(labels), values[zero]
    bounds = np.concatenate([values[ones] <= point, values[ones] >= point], axis=1)
    rows, open_sides, merit = {zero}, np.ones(bounds.shape[1], dtype=bool), bounds.sum(1)
    while open_sides.any():
        work.check()
        best = merit.argmax()
        rows.add(ones[best])
        merit -= bounds[:, open_sides & bounds[best]].sum(1)
        open_sides &= ~bounds[best]
    return _pruned(rows, lambda kept: len(trapped_zeros(values[kept], labels[kept])) > 0)


def _pruned(rows: set[int], impossible: Callable[[list[int]], bool]) -> Indices:
    kept = sorted(rows)
    if len(kept) <= _MOST_ROWS_TO_PRUNE:
        for row in sorted(rows):
            rest = [other for other in kept if other != row]
            kept = rest if impossible(rest) else kept
    return np.array(kept, dtype=np.intp)
