"""Seeded cases: a family, small awkward points, and all their labellings by brute force."""

import itertools
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial

import numpy as np

import vcgrowth as vg
from tests.support import samples
from tests.support.oracles import families as oracles

METHODS = ("auto", "recursion", "lp", "exhaustive")
_FLOATS = (0.0, -0.0, 5e-324, -5e-324, 1e-300, 0.1, 0.2, 0.3, 0.1 + 0.2, 1.0, 1 + 2**-52, 1e308)


class Orthants(vg.Family):
    """A user's family that decides one labelling: label 1 at and below a corner."""

    def realises(self, X, y):
        corner = X[y].max(axis=0) if y.any() else X.min(axis=0) - 1

        def rule(points):
            return (points <= corner).all(axis=1)

        return rule if (rule(X) == y).all() else False


class Singletons(vg.Family):
    """A user's family that lists its labellings: at most one point has label 1."""

    def labellings(self, X):
        return np.eye(len(X) + 1, len(X), dtype=bool)

    def capacity(self, dim):
        return 1


@dataclass(frozen=True)
class Case:
    family: vg.Family
    X: object
    floats: str
    points: list
    truth: set
    methods: tuple = METHODS

    def __repr__(self):
        return f"{self.family!r} on {self.X!r} with floats={self.floats!r}"

    @property
    def size(self):
        return len(self.points)

    @property
    def dim(self):
        return len(self.points[0]) if self.points else self.X.shape[1]

    def call(self, function, *arguments, **options):
        return function(self.family, self.X, *arguments, floats=self.floats, **options)


def draw_points(rng, size, dim):
    """The argument X, the way to read it, and the exact points that it stands for."""
    form = rng.random()
    if not size:
        return np.empty((0, dim)), "auto", []
    if form < 0.3:
        points = samples.extreme(rng, size, dim)
        return points, "auto", points
    points = samples.degenerate(rng, size, dim)
    if form < 0.7:
        return np.array(points), "auto", points
    X = np.array(points) / 10 if form < 0.92 else rng.choice(_FLOATS, (size, dim))
    if rng.random() < 0.5:
        return X, "binary", [list(map(Fraction, row)) for row in X.tolist()]
    return X, "decimal", [[Fraction(Decimal(repr(x))) for x in row] for row in X.tolist()]


def _plain(family, oracle, most_dim, rng, most_points, methods=METHODS):
    size = 0 if rng.random() < 0.02 else int(rng.integers(1, most_points + 1))
    X, floats, points = draw_points(rng, size, int(rng.integers(1, most_dim + 1)))
    return Case(family, X, floats, points, oracle(points), methods)


_linear = partial(_plain, methods=(*METHODS, "symmetry"))


def _thresholds(rng, most_points):
    two_sided = bool(rng.integers(2))
    oracle = partial(oracles.thresholds, two_sided=two_sided)
    return _plain(vg.Thresholds(two_sided), oracle, 1, rng, most_points)


def _intervals(rng, most_points):
    k = int(rng.choice([1, 1, 2, 3]))
    return _plain(vg.Intervals(k), partial(oracles.intervals, k=k), 1, rng, most_points)


def _through_origin(rng, most_points):
    def oracle(points):
        return oracles.hyperplanes(points, through_origin=True) if all(map(any, points)) else None

    while True:
        case = _linear(vg.Hyperplanes(through_origin=True), oracle, 4, rng, most_points)
        if case.truth is not None:
            return case


def _polynomials(rng, most_points):
    degree, most_dim = [(1, 3), (2, 2), (2, 2), (3, 1)][rng.integers(4)]
    oracle = partial(oracles.polynomials, degree=degree)
    return _linear(vg.Polynomials(degree), oracle, most_dim, rng, most_points)


def _label_matrix(rng, most_points):
    matrix = rng.random((rng.integers(1, 40), rng.integers(1, most_points + 2))) < rng.random()
    items = rng.integers(matrix.shape[1], size=(rng.integers(most_points + 1), 1))
    truth = set(map(tuple, matrix[:, items[:, 0]].astype(int).tolist()))
    return Case(vg.Finite.from_labels(matrix), items, "auto", items.tolist(), truth)


def _callables(rng, most_points):
    pairs = list(itertools.product(range(-2, 3), range(2, 5)))
    chosen = rng.permutation(pairs)[: rng.integers(1, len(pairs))].tolist()
    rules = [lambda X, a=a, m=m: (X[:, 0] + a * X[:, 1]) % m == 0 for a, m in chosen]
    X = rng.integers(4, size=(rng.integers(most_points + 1), 2))
    truth = {tuple(int((x + a * y) % m == 0) for x, y in X.tolist()) for a, m in chosen}
    return Case(vg.Finite(rules), X, "auto", X.tolist(), truth)


# Each takes a generator and the most points, and returns a Case.
KINDS = {
    "thresholds": _thresholds,
    "intervals": _intervals,
    "stumps": partial(_plain, vg.Stumps(), oracles.stumps, 5),
    "boxes": partial(_plain, vg.Boxes(), oracles.boxes, 4),
    "hyperplanes": partial(_linear, vg.Hyperplanes(), oracles.hyperplanes, 3),
    "through-origin": _through_origin,
    "polynomials": _polynomials,
    "balls": partial(_linear, vg.Balls(), oracles.balls, 2),
    "label-matrix": _label_matrix,
    "callables": _callables,
    "user-realises": partial(_plain, Orthants(), oracles.orthants, 3),
    "user-labellings": partial(_plain, Singletons(), oracles.singletons, 2),
}
