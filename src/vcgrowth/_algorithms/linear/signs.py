"""The exact signs of a polynomial at points, by a floating-point filter that defers to integers.

The filter takes a few operations for each point and term.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from vcgrowth._algorithms.linear.lifting import whole_multiple
from vcgrowth._base.arrays import row_blocks
from vcgrowth._base.types import Array, Exact
from vcgrowth._points import Points

# The coordinates that are multiplied, in order and with repeats: (0, 0, 2) is x₀²·x₂.
Monomial = tuple[int, ...]

_BLOCK_CELLS = 2**18
# Up to this many products, integers are as quick.
_FEW_CELLS = 200


def polynomial_signs(
    points: Points, coefficients: Sequence[Exact], monomials: Sequence[Monomial]
) -> Array:
    """The sign of Σ coefficient·monomial at each point, as −1, 0 or 1."""
    whole = whole_multiple([c if type(c) is int else Fraction(c) for c in coefficients])
    terms = [(c, monomial) for c, monomial in zip(whole, monomials, strict=True) if c]
    signs = np.zeros(len(points), dtype=np.int8)
    if not terms:
        return signs
    if len(points) * len(terms) > _FEW_CELLS:
        signs = _proved_signs(points, terms)
    if len(doubtful := np.flatnonzero(signs == 0)):
        signs[doubtful] = _exact_signs(points.take(doubtful), terms)
    return signs


def _proved_signs(points: Points, terms: list[tuple[int, Monomial]]) -> Array:
    """The signs that floating point proves, and 0 elsewhere.

    Powers of two bring all coordinates and coefficients to at most 1, so nothing overflows. A
    coordinate is then off by at most `reading` times its size, plus `tiny`. In any rounding mode,
    a coefficient, a product and a sum are each off by 2^-52 times their size. So for t terms of
    degree at most d, the sum is off by about (d·reading + (d + t + 1)·2^-52) times the sum of the
    terms' sizes, plus t·(d + 1)·tiny. Doubling the first and quadrupling the second covers the
    higher orders and the bound's own rounding, unless they are so large that no sign passes.
    """
    signs = np.zeros(len(points), dtype=np.int8)
    try:
        values = points.values.astype(np.float64, copy=False)
    except OverflowError:
        return signs
    kind = np.finfo(points.values.dtype if points.values.dtype.kind == "f" else np.float64)
    reading = float(kind.eps) if "decimal" in points.reading else 2.0**-52
    exponents = np.frexp(np.maximum(values.max(axis=0), -values.min(axis=0)))[1]
    # Underflow, even to zero, loses less than the least normal number: before scaling or after.
    tiny = 2.0**-1021 + math.ldexp(float(kind.tiny), -int(exponents.min(initial=0)))
    degree = max(len(monomial) for _, monomial in terms)
    relative = 2 * (degree * reading + (degree + len(terms) + 1) * 2.0**-52)
    absolute = 4 * len(terms) * (degree + 1) * tiny
    groups = _by_degree(terms, exponents.tolist())
    with np.errstate(under="ignore"):
        for block in row_blocks(len(points), len(terms), _BLOCK_CELLS):
            scaled = np.ldexp(values[block], -exponents)
            total, size = np.zeros((2, len(scaled)))
            for weights, columns in groups:
                products = np.ones((len(scaled), len(weights)))
                for factor in columns.T:
                    products *= scaled.take(factor, axis=1)
                total += products @ weights
                size += np.abs(products, out=products) @ np.abs(weights)
            signs[block] = np.sign(total) * (np.abs(total) > relative * size + absolute)
    return signs


def _by_degree(
    terms: list[tuple[int, Monomial]], exponents: list[int]
) -> list[tuple[Array, Array]]:
    """For each degree, the coefficients on the scaled coordinates, and the monomials."""
    shifts = [sum(exponents[j] for j in monomial) for _, monomial in terms]
    top = max(c.bit_length() + shift for (c, _), shift in zip(terms, shifts, strict=True))
    groups = defaultdict(list)
    for (c, monomial), shift in zip(terms, shifts, strict=True):
        dropped = max(c.bit_length() - 1000, 0)
        groups[len(monomial)].append((math.ldexp(c >> dropped, dropped + shift - top), monomial))
    return [
        (np.array([c for c, _ in group]), np.array([m for _, m in group], dtype=np.intp))
        for group in groups.values()
    ]


def _exact_signs(points: Points, terms: list[tuple[int, Monomial]]) -> Array:
    columns, denominators = {}, {}
    for j in {j for _, monomial in terms for j in monomial}:
        # Fractions may have no short common denominator, so they stay as they are.
        mixed = points.values.dtype == object
        column, denominators[j] = (points.values[:, j], 1) if mixed else points.scaled_column(j)
        columns[j] = column.astype(object)
    factors = whole_multiple([Fraction(c, math.prod(denominators[j] for j in m)) for c, m in terms])
    total = np.zeros(len(points), dtype=object)
    for factor, (_, monomial) in zip(factors, terms, strict=True):
        total += math.prod(columns[j] ** monomial.count(j) for j in set(monomial)) * factor
    return (total > 0).astype(np.int8) - (total < 0)
