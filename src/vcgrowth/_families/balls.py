"""Closed balls: hyperplanes on (1, x, |x|²) whose last weight is negative.

One more vector, (0, …, 0, −1), with its label pinned to 1, enforces that sign.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from vcgrowth._algorithms.linear.count.subsets import count_subsets
from vcgrowth._algorithms.linear.lifting import Lift, lift, whole_multiple
from vcgrowth._base import checks
from vcgrowth._base.arrays import narrowed
from vcgrowth._base.combinatorics import subsets_up_to
from vcgrowth._base.types import Array, Exact, Growth, Indices, Integers, Labels, Packed
from vcgrowth._exact.rank import find_basis
from vcgrowth._families.protocol.growth import GrowthFunction
from vcgrowth._families.protocol.lifted import LiftedFamily
from vcgrowth._families.protocol.proofs import Obstruction, Rule
from vcgrowth._points import Points
from vcgrowth._points.labels import pack, unpack
from vcgrowth._work import Work


@dataclass(frozen=True, repr=False, eq=False)
class BallRule(Rule):
    """Label 1 where |x − centre|² ≤ squared_radius. The ball is empty if that is negative."""

    centre: tuple[Exact, ...]
    squared_radius: Exact

    def _labels(self, points: Points) -> Labels:
        offsets = points.exact() - np.array(self.centre, dtype=object)
        return (offsets * offsets).sum(axis=1) <= self.squared_radius


@dataclass(frozen=True)
class Balls(LiftedFamily):
    """Label 1 inside a closed Euclidean ball, which may be empty."""

    def capacity(self, dim: int) -> int:
        return checks.whole("dim", dim) + 1

    def growth(self, dim: int) -> GrowthFunction:
        most = self.capacity(dim)
        formula = f"Σ C(l, i) over i ≤ {most}"
        return GrowthFunction(formula, True, partial(subsets_up_to, most=most), most)

    def _vectors(self, lifted: Lift) -> Integers:
        """The pinned vector, then one for each point."""
        coordinates = lifted.vectors.astype(object)
        squares = (coordinates[:, 1:] ** 2).dot(np.array(_metric(lifted), dtype=object))
        return narrowed(_pinned(np.column_stack([coordinates * coordinates[:, :1], squares])))

    def _features(self, points: Points) -> Array:
        x = points.exact()
        return _pinned(np.column_stack([np.insert(x, 0, 1, axis=1), (x * x).sum(axis=1)]))

    def _rule(self, weights: Sequence[int], lifted: Lift, points: Points) -> Rule:
        constant, *slopes, curvature = weights
        metric, forms = _metric(lifted), lifted.affine_forms()
        middle = [Fraction(-w, 2 * curvature * k) for w, k in zip(slopes, metric, strict=True)]
        reach = sum(k * u * u for k, u in zip(metric, middle, strict=True))
        unit = metric[0] * forms[0][0] ** 2 if forms else 1
        centre = tuple((u - b) / a for u, (a, b) in zip(middle, forms, strict=True))
        squared_radius = (reach - Fraction(constant, curvature)) / unit
        return BallRule(centre, squared_radius, _reading=points.reading)

    def _count(self, points: Points, work: Work, method: str = "auto") -> int:
        return super()._count(points, work, method) // 2

    def _count_subsets(self, points: Points, subsets: Indices, work: Work) -> list[int]:
        vectors, rows = self._vectors_for_subsets(points, subsets)
        return [n // 2 for n in count_subsets(vectors, np.insert(rows + 1, 0, 0, axis=1), work)]

    def _sample_counts(self, points: Points, samples: int, seed: int, work: Work) -> Array:
        return super()._sample_counts(points, samples, seed, work) - 1

    def _upper_bound(self, points: Points, work: Work) -> Growth:
        chambers = super()._upper_bound(points, work)
        return lambda size: chambers(size + 1) // 2

    def _iter_packed(self, points: Points, work: Work) -> Iterator[Packed]:
        for chunk in super()._iter_packed(points, work):
            if len(wanted := chunk[chunk[:, 0] & 1 == 1]):
                yield pack(unpack(wanted, len(points) + 1)[:, 1:])

    def _separate(self, points: Points, labels: Labels, work: Work) -> Rule | Obstruction:
        found = super()._separate(points, _with_pin(labels), work)
        return found if isinstance(found, Rule) else Obstruction(found.rows[found.rows > 0] - 1)

    def _realises(self, points: Points, labels: Labels, work: Work) -> bool:
        return super()._realises(points, _with_pin(labels), work)

    def _confirms(self, rule: Rule, points: Points, labels: Labels) -> bool:
        return isinstance(rule, BallRule) and super()._confirms(rule, points, labels)

    def _refutes(self, points: Points, labels: Labels, certificate: Any) -> bool:
        return super()._refutes(points, _with_pin(labels), certificate)

    def _missing(self, points: Points, work: Work) -> Labels | None:
        signs = super()._missing(points, work)
        # The complement of a missing sign pattern is missing too.
        return None if signs is None else signs[1:] == signs[0]

    def _largest_shattered(self, points: Points, work: Work) -> Indices | None:
        return find_basis(lift(points).vectors, work).rows

    def _best_fit(self, points: Points, labels: Labels, work: Work) -> tuple[Rule, bool]:
        return self._fewest_errors(points, _with_pin(labels), work, pinned=1)


def _metric(lifted: Lift) -> list[int]:
    """Weights on the squares of the lifted coordinates that undo their different scales."""
    return whole_multiple([1 / scale**2 for scale, _ in lifted.affine_forms()])


def _pinned(vectors: Array) -> Array:
    return np.insert(vectors, 0, [0] * (vectors.shape[1] - 1) + [-1], axis=0)


def _with_pin(labels: Labels) -> Labels:
    return np.insert(labels, 0, True)
