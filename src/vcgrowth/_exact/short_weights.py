"""Short whole weights that order all sets of rows as long ones do, ties included.

It is the decomposition of Frank and Tardos (Combinatorica 7, 1987), with continued fractions in
place of lattice reduction. It succeeds where weights take few values, or lie in far-apart tiers.
"""

import math

import numpy as np

from vcgrowth._base.types import Array


def short_weights(weights: Array, limit: int) -> Array | None:
    """For Python's ints of any sign. The sizes of the result sum to at most `limit`.

    Write q·w = top·v + r, for the largest size `top` and Σ|r| < top. A signed sum of the w then has
    the sign of the same sum of the v or, where that is 0, of the r, which are shortened in turn.
    """
    weights = weights // (math.gcd(*weights.tolist()) or 1)
    if abs(weights).sum() <= limit:
        return weights
    top, q = abs(weights).max(), 1
    while q <= limit:
        leading = (2 * q * weights + top) // (2 * top)
        rest = q * weights - top * leading
        if abs(rest).sum() < top:
            room = limit // (abs(leading).sum() + 1) - 1
            short = short_weights(rest, room) if room >= np.count_nonzero(rest) else None
            return None if short is None else leading * (abs(short).sum() + 1) + short
        q *= _denominator(abs(rest).max(), top, 2 * len(weights))
    return None


def _denominator(top: int, bottom: int, closeness: int) -> int:
    """The least q for which q·top/bottom is within 1/closeness of a whole number."""
    before, q, larger, error = 0, 1, bottom, top
    while error * closeness >= bottom:
        before, q = q, before + larger // error * q
        larger, error = error, larger % error
    return q
