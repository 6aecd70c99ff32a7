"""The widest margin by trying every support, in Python's fractions."""

import itertools
import math
from fractions import Fraction

from tests.support.oracles.linear import dot, solve


def _planes(points, bias):
    """The values on all points, and |w|², of the shortest w that is ±1 on a few of them."""
    gram = [[dot(p, q) for q in points] for p in points]
    for size in range(1 + bias, len(points[0]) + bias + 1):
        for rows in itertools.combinations(range(len(points)), size):
            for signs in itertools.product((1, -1), repeat=size - 1):
                pairs = zip(rows, (1, *signs), strict=True)
                system = [[*(gram[i][j] for j in rows), *[1] * bias, sign] for i, sign in pairs]
                if (found := solve(system + [[1] * size + [0, 0]] * bias)) is None:
                    break
                c, b = found[:size], found[-1] * bias
                values = [dot(c, [row[j] for j in rows]) + b for row in gram]
                yield values, dot(c, (1, *signs))


def squared_margins(points, through_origin=False):
    """For each labelling that a plane gives, the square of its widest margin."""
    if not len(points):
        return {(): math.inf}
    points = [list(map(Fraction, point)) for point in points]
    found = {} if through_origin else {(k,) * len(points): math.inf for k in (0, 1)}
    for values, length in _planes(points, not through_origin):
        if length and min(map(abs, values)) >= 1:
            for side in (1, -1):
                labels = tuple(int(side * value > 0) for value in values)
                found[labels] = max(found.get(labels, 0), 1 / length)
    return found


def labellings(points, margin, through_origin=False):
    margins = squared_margins(points, through_origin)
    return {labels for labels, squared in margins.items() if squared >= Fraction(margin) ** 2}
