"""Half-spaces."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from vcgrowth._algorithms.linear.lifting import Lift, lift, whole_multiple
from vcgrowth._base import checks
from vcgrowth._base.types import Array, Exact, Integers, Labels
from vcgrowth._families.protocol.growth import GrowthFunction
from vcgrowth._families.protocol.lifted import LiftedFamily, cover_growth
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth._points import Points


@dataclass(frozen=True, repr=False, eq=False)
class HyperplaneRule(Rule):
    """Label 1 where weights·x + bias > 0."""

    weights: tuple[Exact, ...]
    bias: Exact

    def _scores(self, points: Points) -> Array:
        """weights·x + bias, times a positive number that makes it whole."""
        columns = [points.scaled_column(j) for j in range(points.dim)]
        ratios = [Fraction(w) / d for w, (_, d) in zip(self.weights, columns, strict=True)]
        bias, *factors = whole_multiple([Fraction(self.bias), *ratios])
        scores = np.full(len(points), bias, dtype=object)
        for factor, (numerators, _) in zip(factors, columns, strict=True):
            if factor:
                scores += numerators.astype(object) * factor
        return scores

    def _labels(self, points: Points) -> Labels:
        return self._scores(points) > 0


@dataclass(frozen=True)
class Hyperplanes(LiftedFamily):
    """Label 1 where w·x + b > 0.

    Parameters
    ----------
    through_origin : bool
        Fix b = 0. As in Cover's count, no point may then lie on the plane, so the zero point is an
        error.
    """

    through_origin: bool = False

    def __post_init__(self) -> None:
        checked = checks.flag("through_origin", self.through_origin)
        object.__setattr__(self, "through_origin", checked)

    def capacity(self, dim: int) -> int:
        return checks.whole("dim", dim) + (not self.through_origin)

    def growth(self, dim: int) -> GrowthFunction:
        return cover_growth(self.capacity(dim))

    def _check(self, points: Points) -> None:
        if self.through_origin and len(zero := np.flatnonzero((points.values == 0).all(axis=1))):
            raise ValueError(
                f"row {zero[0]} is the zero point, which is on every plane through the origin"
            )

    def _lift(self, points: Points) -> Lift:
        return lift(points, shift=not self.through_origin)

    def _vectors(self, lifted: Lift) -> Integers:
        return lifted.vectors[:, int(self.through_origin) :]

    def _features(self, points: Points) -> Array:
        return points.exact() if self.through_origin else np.insert(points.exact(), 0, 1, axis=1)

    def _rule(self, weights: Sequence[int], lifted: Lift, points: Points) -> Rule:
        constant, *rest = [0, *weights] if self.through_origin else weights
        terms = list(zip(rest, lifted.affine_forms(), strict=True))
        offset = sum((w * shift for w, (_, shift) in terms), Fraction(constant))
        bias, *slopes = whole_multiple([offset, *(w * scale for w, (scale, _) in terms)])
        return HyperplaneRule(tuple(slopes), bias, _reading=points.reading)

    def _confirms(self, rule: Rule, points: Points, labels: Labels) -> bool:
        if not isinstance(rule, HyperplaneRule):
            return False
        scores = rule._scores(points)
        if self.through_origin and (rule.bias != 0 or (scores == 0).any()):
            return False
        return np.array_equal(scores > 0, labels)
