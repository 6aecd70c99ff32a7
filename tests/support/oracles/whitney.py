"""Whitney's formula over all subsets, for vectors over the rationals or over Q(√d).

An entry is a pair (a, b) that stands for a + b·√d.
"""

import itertools
import math
from fractions import Fraction


def times(x, y, d):
    return x[0] * y[0] + d * x[1] * y[1], x[0] * y[1] + x[1] * y[0]


def product(factors, d):
    result = (1, 0)
    for factor in factors:
        result = times(result, factor, d)
    return result


def _cleared(vector, pivot, column, d):
    """A multiple of the vector, less that of the pivot which makes this column zero."""
    terms = [
        (times(pivot[column], x, d), times(vector[column], p, d))
        for x, p in zip(vector, pivot, strict=True)
    ]
    return _whole([(kept[0] - taken[0], kept[1] - taken[1]) for kept, taken in terms])


def _whole(vector):
    common = math.lcm(*(Fraction(part).denominator for x in vector for part in x))
    divisor = math.gcd(*(int(part * common) for x in vector for part in x)) or 1
    return [(int(a * common) // divisor, int(b * common) // divisor) for a, b in vector]


def _signed_subsets(vectors, d):
    """By rank, the sum of (−1)^size over the subsets: those without the first vector, and with."""
    if not vectors:
        return [1]
    first, *rest = vectors
    without = _signed_subsets(rest, d)
    column = next((j for j, x in enumerate(first) if any(x)), None)
    within = without
    if column is not None:
        within = [0, *_signed_subsets([_cleared(v, first, column, d) for v in rest], d)]
    return [a - b for a, b in itertools.zip_longest(without, within, fillvalue=0)]


def over_field(vectors, d):
    return [abs(total) for total in _signed_subsets(list(map(_whole, vectors)), d)]


def over_rationals(vectors):
    return over_field([[(x, 0) for x in vector] for vector in vectors], 0)


def monomials(point, degree, d=0):
    choices = itertools.combinations_with_replacement([(1, 0), *point], degree)
    return [product(factors, d) for factors in choices]


def from_exponents(*exponents):
    """The coefficients of Π (1 + e·t), which a reflection arrangement has for its exponents e."""
    sizes = range(len(exponents) + 1)
    return [sum(map(math.prod, itertools.combinations(exponents, size))) for size in sizes]
