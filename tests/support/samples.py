"""Point sets for tests: the classic ones, and seeded ones that favour ties and extremes."""

import itertools
import os
from fractions import Fraction
from pathlib import Path

import numpy as np

IRIS_CSV = Path(__file__).parents[2] / "examples" / "iris.csv"


def seeds(count):
    """The seeds of a property test. VCGROWTH_TEST_SCALE multiplies their number."""
    return range(max(1, round(count * float(os.environ.get("VCGROWTH_TEST_SCALE", 1)))))


def iris():
    return np.loadtxt(IRIS_CSV, delimiter=",", skiprows=1, usecols=range(4))


def iris_species():
    return np.loadtxt(IRIS_CSV, delimiter=",", skiprows=1, usecols=4, dtype=str)


def grid(side, dim):
    return np.array(list(itertools.product(range(side), repeat=dim)))


def degenerate(rng, size, dim):
    """Lists of small integers with repeats, collinear and coplanar points, and often low rank."""
    side = int(rng.choice([2, 2, 3, 3, 5, 30]))
    if rng.random() < 0.25:
        span = int(rng.integers(1, dim + 1))
        return (rng.integers(0, side, (size, span)) @ rng.integers(-2, 3, (span, dim))).tolist()
    points = rng.integers(0, side, (size, dim)) - int(rng.integers(side))
    if rng.random() < 0.25:
        points *= rng.random((size, dim)) < 0.5
    return points.tolist()


def extreme(rng, size, dim):
    """Degenerate points under a wild affine map, some nudged off their ties, as exact numbers."""
    points = np.array(degenerate(rng, size, dim), dtype=object).reshape(size, dim)
    bits = int(rng.choice([5, 9, 13, 18, 26, 31, 53, 62, 64, 130, 670]))

    def wild():
        return (int.from_bytes(rng.bytes(90)) >> (720 - bits)) - 2 ** (bits - 1)

    matrix = np.array([[wild() for _ in range(dim)] for _ in range(dim)], dtype=object)
    points = points.dot(matrix) + np.array([wild() for _ in range(dim)], dtype=object)
    if rng.random() < 0.5:
        points += (rng.random((size, dim)) < 0.2).astype(int).astype(object)
    if rng.random() < 0.3:
        points = points * Fraction(1, 2 * abs(wild()) + 3)
    return points.tolist()


def awkward(seed, most_points=8, most_dim=4):
    """A small degenerate or extreme set with at least one point."""
    rng = np.random.default_rng(seed)
    size, dim = int(rng.integers(1, most_points + 1)), int(rng.integers(1, most_dim + 1))
    return (degenerate if rng.random() < 0.6 else extreme)(rng, size, dim)
