"""Half-spaces."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from vcgrowth._algorithms.linear.lifting import Lift, lift, whole_multiple
from vcgrowth._algorithms.linear.signs import polynomial_signs
from vcgrowth._algorithms.orders.columns import require_columns
from vcgrowth._base import checks
from vcgrowth._base.types import Array, Exact, Integers, Labels
from vcgrowth._families.protocol.identity import ALWAYS_STORED
from vcgrowth._families.protocol.lifted import LiftedFamily, LiftedTrace
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth._families.protocol.trace import prepared
from vcgrowth._points import Points
from vcgrowth._work import Work


@dataclass(frozen=True, repr=False, eq=False)
class HyperplaneRule(Rule):
    """Label 1 where weights·x + bias > 0.

    Through the origin, a point on the plane gets label 1 if its first nonzero coordinate is
    positive. A plane that is tilted ever so slightly does the same, so `count` has that labelling.
    """

    weights: tuple[Exact, ...]
    bias: Exact
    _tilted: bool = field(default=False, kw_only=True)

    def _scores(self, points: Points) -> Array:
        """The signs of weights·x + bias."""
        require_columns(points, len(self.weights))
        monomials = [(), *((j,) for j in range(points.dim))]
        return polynomial_signs(points, [self.bias, *self.weights], monomials)

    def _labels(self, points: Points) -> Labels:
        scores = self._scores(points)
        labels = scores > 0
        if self._tilted and len(ties := np.flatnonzero(scores == 0)):
            labels[ties] = _leads_positive(points.values[ties])
        return labels


def _leads_positive(rows: Array) -> Labels:
    """Whether the first nonzero coordinate is positive, and False where there is none."""
    first = (rows != 0).cumsum(axis=1) == 1
    return (first & (rows > 0)).any(axis=1)


class _HyperplaneTrace(LiftedTrace["Hyperplanes"]):
    @prepared
    def _lift(self, work: Work) -> Lift:
        return lift(self.points, work, shift=not self.family.through_origin)

    def _expand(self, lifted: Lift, work: Work) -> Integers:
        return lifted.vectors[:, int(self.family.through_origin) :]

    def _constant_rule(self, label: bool) -> Rule | None:
        if self.family.through_origin:
            return None
        weights = (0,) * self.points.dim
        return HyperplaneRule(weights, 1 if label else -1, _reading=self.points.reading)

    def _features(self) -> Array:
        x = self.points.exact()
        return x if self.family.through_origin else np.insert(x, 0, 1, axis=1)

    def _rule(self, weights: Sequence[int]) -> Rule:
        constant, *rest = [0, *weights] if self.family.through_origin else weights
        terms = list(zip(rest, self.lifted.affine_forms(), strict=True))
        offset = sum((w * shift for w, (_, shift) in terms), Fraction(constant))
        bias, *slopes = whole_multiple([offset, *(w * scale for w, (scale, _) in terms)])
        tilted = self.family.through_origin
        return HyperplaneRule(tuple(slopes), bias, _reading=self.points.reading, _tilted=tilted)

    def confirms(self, rule: Rule, labels: Labels) -> bool:
        if not isinstance(rule, HyperplaneRule):
            return False
        scores = rule._scores(self.points)
        if self.family.through_origin and (rule.bias != 0 or (scores == 0).any()):
            return False
        return np.array_equal(scores > 0, labels)


@dataclass(frozen=True)
class Hyperplanes(LiftedFamily):
    """Label 1 where w·x + b > 0.

    Parameters
    ----------
    through_origin : bool
        Fix b = 0. As in Cover's count, no point may then lie on the plane, so the zero point is an
        error. A rule labels a new point on its plane by the sign of its first nonzero coordinate.
    """

    through_origin: bool = field(default=False, metadata=ALWAYS_STORED)

    _trace_type = _HyperplaneTrace

    def __post_init__(self) -> None:
        checked = checks.flag("through_origin", self.through_origin)
        object.__setattr__(self, "through_origin", checked)

    def _parameters(self, dim: int) -> int:
        return dim + (not self.through_origin)

    def _check(self, points: Points) -> None:
        if self.through_origin and len(zero := np.flatnonzero((points.values == 0).all(axis=1))):
            raise ValueError(
                f"row {zero[0]} is the zero point, which is on every plane through the origin"
            )
