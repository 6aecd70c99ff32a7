"""Exact elimination on many integer rows at once: in words while they fit, else in long integers.

Each operation takes a few passes over the rows.
"""

import numpy as np

from vcgrowth._base.arrays import narrowed
from vcgrowth._base.types import Array, Integers

# A difference of two products of such entries fits a word.
_WORD_ENTRY = 2**31 - 1


def cleared(rows: Integers, pivots: Integers, columns: Array | int) -> Integers:
    """Each row less the multiple of its pivot row that clears its column, in normal form.

    A pivot row of zeros leaves its row as it is.
    """
    if max(np.abs(rows).max(initial=0), np.abs(pivots).max(initial=0)) > _WORD_ENTRY:
        rows, pivots = rows.astype(object), pivots.astype(object)
    each = np.arange(len(rows))
    keep, take = pivots[each, columns], rows[each, columns]
    return normal_form(rows * np.where(keep == 0, 1, keep)[:, None] - pivots * take[:, None])


def normal_form(rows: Integers) -> Integers:
    """The shortest integer vector on each row's line whose first nonzero entry is positive."""
    divisors = np.maximum(np.abs(np.gcd.reduce(rows, axis=1)), 1)
    leading = rows[np.arange(len(rows)), (rows != 0).argmax(axis=1)]
    rows = rows // np.where(leading < 0, -divisors, divisors)[:, None]
    return narrowed(rows) if rows.dtype == object else rows
