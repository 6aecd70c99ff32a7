"""The point sets on which counting is timed, with their numbers of hyperplane dichotomies."""

from math import comb
from typing import NamedTuple

import numpy as np

from tests.support.samples import grid, iris


class Workload(NamedTuple):
    points: np.ndarray
    known: int | None = None


def cover(size, dim):
    """The count in general position, which no set of that shape exceeds."""
    return 2 * sum(comb(size - 1, k) for k in range(dim + 1))


def normal(size, dim):
    return Workload(np.random.default_rng(0).normal(size=(size, dim)), cover(size, dim))


_IRIS = iris()

WORKLOADS = {
    "square": Workload(grid(2, 2), 14),
    "cube-4": Workload(grid(2, 4), 1882),
    "cube-5": Workload(grid(2, 5), 94572),
    "cube-6": Workload(grid(2, 6), 15028134),
    "grid-10x10": Workload(grid(10, 2), 6214),
    "grid-100x100": Workload(grid(100, 2), 60797790),
    "iris-20": Workload(_IRIS[:20], 9020),
    "iris-30": Workload(_IRIS[:30], 46640),
    "iris": Workload(_IRIS, 38041538),
    "iris-standardised": Workload((_IRIS - _IRIS.mean(0)) / _IRIS.std(0)),
    "integers-600x3": Workload(np.random.default_rng(0).integers(-1000, 1001, (600, 3))),
    "normal-20x3": normal(20, 3),
    "normal-10000x2": normal(10000, 2),
    "normal-600x3": normal(600, 3),
    "normal-32x8": normal(32, 8),
    "normal-40x30": normal(40, 30),
}
