"""Medium sets of Python integers with planted coincidences, and maps that keep their labellings."""

from fractions import Fraction

import numpy as np

from tests.support.oracles.linear import rank
from vcgrowth._exact.primes import nth_prime

# Sides on both hands of the kernels' limits: direct tables, float32 keys, keys in doubles, entries.
_SIDES = (12, 20, 40, 120, 250, 1000, 2**12, 2**13, 2**20, 2**26)
_LONG_SIDES = (2**31, 2**45, 2**53, 2**64, 2**130)
_MAP_BITS = (2, 4, 7, 10, 13, 20, 26, 40, 64, 130)


def below(rng, limit, shape):
    """Random Python integers from 0 to below any limit."""
    if limit < 2**63:
        return rng.integers(limit, size=shape).astype(object)
    return (below(rng, limit >> 60, shape) << 60) + below(rng, 2**60, shape)


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def planted(rng, size, dim, long=True):
    """Scattered or grid points, with runs on lines and planes, repeats and near misses."""
    side = pick(rng, _LONG_SIDES if long and rng.random() < 0.25 else _SIDES)
    if rng.random() < 0.3:
        side = int(np.ceil((size * rng.uniform(1, 2)) ** (1 / dim))) + 1
        cells = rng.choice(side**dim, size, replace=False)
        points = np.column_stack(np.unravel_index(cells, [side] * dim)).astype(object)
    else:
        points = below(rng, side, (size, dim))
    for _ in range(rng.integers(6)):
        rows = rng.choice(size, rng.integers(3, max(size // 4, 4)), replace=False)
        span = rng.integers(1, max(min(dim, 4), 2))
        reach = min(side, max(round(2 * len(rows) ** (1 / span)), 2))
        steps = below(rng, 2 * (side // reach) + 1, (span, dim)) - side // reach
        points[rows] = points[rows[0]] + below(rng, reach, (len(rows), span)).dot(steps)
        if rng.random() < 0.3:
            points[rows[:2], rng.integers(dim)] += 1
    if long and rng.random() < 0.12:
        # Coincidences that hold only modulo the kernels' first prime.
        rows = rng.choice(size, pick(rng, (1, 2, size // 8)), replace=False)
        points[rows, rng.integers(dim)] += nth_prime(48, 0)
    repeats = rng.integers(size, size=(2, pick(rng, (0, 1, size // 20))))
    points[repeats[0]] = points[repeats[1]]
    points -= pick(rng, (0, side // 2))
    return points[np.lexsort(points.T)] if rng.random() < 0.25 else points


def invertible(rng, dim, bits=None):
    bits = bits or pick(rng, _MAP_BITS)
    while rank((matrix := below(rng, 2**bits, (dim, dim)) - 2 ** (bits - 1)).tolist()) < dim:
        pass
    return matrix


def _offset(rng, dim):
    return below(rng, 2 ** pick(rng, _MAP_BITS), dim)


def linear_image(rng, points):
    """Each vector may also have its own positive length."""
    lengths = 1 + below(rng, pick(rng, (1, 5, 2**30)), (len(points), 1))
    return points.dot(invertible(rng, points.shape[1])) * lengths


def affine_image(rng, points):
    return points.dot(invertible(rng, points.shape[1])) + _offset(rng, points.shape[1])


def similar_image(rng, points):
    """A reflection in a random plane, times the squared length of its normal."""
    dim = points.shape[1]
    normal = 1 + below(rng, 2 ** pick(rng, _MAP_BITS[:6]), dim)
    matrix = normal.dot(normal) * np.eye(dim, dtype=object) - 2 * np.outer(normal, normal)
    return points.dot(matrix) + _offset(rng, dim)


def increasing_image(rng, points):
    return points ** pick(rng, (1, 3)) * (1 + _offset(rng, points.shape[1])) + pick(rng, (0, 2**70))


def monotone_image(rng, points):
    """Columns are also reordered and reversed."""
    dim = points.shape[1]
    return increasing_image(rng, points)[:, rng.permutation(dim)] * (2 * below(rng, 2, dim) - 1)


def as_given(rng, points):
    """An argument X and its `floats` that stand for a positive multiple of the points."""
    largest, form = np.abs(points).max(), rng.integers(5)
    if form == 0 and largest < 2**53:
        narrow = largest < 2**24 and rng.random() < 0.5
        return (points.astype(float) / 2**20).astype(np.float32 if narrow else float), "binary"
    if form == 1 and largest < 10**15:
        return points.astype(float) / 1000, "auto"
    if form == 2 and len(points) < 300:
        return points * Fraction(1, 21), "auto"
    return points.astype(np.int64) if largest < 2**63 else points, "auto"
