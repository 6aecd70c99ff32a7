"""Upper bounds on the logarithms of binomial sums and of two kinds of tails, at any size."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import arb

from vcgrowth.bounds._balls import ln, ln_binomial

_FIRST_TERMS = 64
_MOST_TERMS = 2**16


def ln_subsets_up_to(size: int, most: int) -> arb:
    """At least ln Σ_{i≤most} C(size, i). Past half of the terms it is ln 2^size."""
    if 2 * most > size:
        return size * ln(2)
    return ln_binomial(size, most) + _ln_series([most], [size - most + 1])


def ln_hypergeometric_tail(errors: int, size: int, marked: int, total: int) -> arb:
    """At least ln P(`size` of `total` items hold at most `errors` of the `marked` ones).

    It needs errors < marked ≤ errors + total - size. Beyond the mode it answers ln 1.
    """
    falling = [errors, total - marked - size + errors]
    rising = [marked - errors + 1, size - errors + 1]
    if math.prod(falling) >= math.prod(rising):
        return arb(0)
    last_term = (
        ln_binomial(marked, errors)
        + ln_binomial(total - marked, size - errors)
        - ln_binomial(total, size)
    )
    return last_term + _ln_series(falling, rising)


def ln_binomial_tail(errors: int, size: int, chance: float) -> arb:
    """At least ln P(Binomial(size, chance) ≤ errors), for 0 < chance < 1 and errors < size."""

    def ln_term(count: int) -> arb:
        return ln_binomial(size, count) + count * ln(chance) + (size - count) * arb(-chance).log1p()

    odds = Fraction(chance) / (1 - Fraction(chance))
    if errors < (size - errors + 1) * odds:
        return ln_term(errors) + _ln_series_limits([errors], [size - errors + 1], 1 / odds)[1]
    # Beyond the mode the terms fall the other way, so bound the other tail from below.
    other = ln_term(errors + 1) + _ln_series_limits([size - errors - 1], [errors + 2], odds)[0]
    return (-other.exp()).log1p()


def _ln_series(falling: Sequence[int], rising: Sequence[int]) -> arb:
    return _ln_series_limits(falling, rising, Fraction(1))[1]


def _ln_series_limits(
    falling: Sequence[int], rising: Sequence[int], factor: Fraction
) -> tuple[arb, arb]:
    """Limits on ln(1 + r₀ + r₀r₁ + …), with r_i = factor·Π(falling - i) / Π(rising + i) < 1."""
    length = min(falling)
    if length == 0:
        return arb(0), arb(0)
    wanted = _FIRST_TERMS
    while True:
        taken = min(wanted, length)
        steps = np.arange(taken, dtype=float)
        above = math.prod(float(start) - steps for start in falling)
        below = math.prod(float(start) + steps for start in rising)
        with np.errstate(under="ignore"):
            terms = np.cumprod(np.divide(above, below) * float(factor))
        if taken in (length, _MOST_TERMS) or terms[-1] < 1e-18:
            break
        wanted *= 4
    # The ratios fall, so a geometric series with the next one covers the terms not taken.
    top = factor.numerator * math.prod(start - taken for start in falling)
    bottom = factor.denominator * math.prod(start + taken for start in rising)
    head, rest = 1 + arb(float(terms.sum())), arb(float(terms[-1])) * top / (bottom - top)
    # Each of at most four factors other than 1 has two roundings and no cancellation (below 2^53
    # it is exact, and above it dwarfs the step). So a term is off by at most 12·taken roundings and
    # the sum by 13·taken. An underflow loses less than 2^-1000, against a total of at least 1.
    margin = 16 * taken * arb(2.0**-53)
    return head.log() - margin, (head + rest).log() + margin
