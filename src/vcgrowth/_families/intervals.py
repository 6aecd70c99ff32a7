"""Unions of intervals on a line."""

from dataclasses import dataclass

import numpy as np

from vcgrowth._base import checks
from vcgrowth._base.types import Array, Indices, Labels
from vcgrowth._families.order_rules import IntervalsRule
from vcgrowth._families.protocol.growth import GrowthFunction
from vcgrowth._families.protocol.line import LineFamily
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth._kernels.orders.line import pair_turns
from vcgrowth._points import Points


@dataclass(frozen=True)
class Intervals(LineFamily):
    """Label 1 where x lies in a union of at most k closed intervals, possibly none.

    Parameters
    ----------
    k : int
        The most intervals, at least 1.

    Examples
    --------
    >>> import vcgrowth as vg
    >>> vg.count(vg.Intervals(k=2), [1, 2, 3, 4, 5])
    31
    """

    k: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "k", checks.whole("k", self.k, 1))

    @property
    def _changes(self) -> int:
        return 2 * self.k

    def growth(self, dim: int) -> GrowthFunction:
        formula = f"Σ C(l, i) over i ≤ {self._changes}"
        return GrowthFunction(formula, True, self._count_distinct, self.capacity(dim))

    def _rule(self, points: Points, rows: Indices, cuts: Indices) -> Rule:
        ends = [*cuts.tolist(), len(rows)]
        intervals = tuple(
            (points.exact_value(rows[first], 0), points.exact_value(rows[last - 1], 0))
            for first, last in zip(ends[::2], ends[1::2], strict=False)
        )
        return IntervalsRule(intervals, _reading=points.reading)

    def _best_cuts(self, gains: Array) -> Indices:
        # Start with an interval for each rise, and keep the k pairs of cuts that cost most to drop.
        turns = np.flatnonzero(np.diff(np.diff(gains) > 0, prepend=False, append=False))
        pairs = turns[pair_turns(gains[turns].astype(np.int64))]
        costs = np.abs(gains[pairs[:, 1]] - gains[pairs[:, 0]])
        kept = np.argsort(costs, kind="stable")[max(len(pairs) - self.k, 0) :]
        return np.sort(pairs[kept], axis=None)

    def _confirms(self, rule: Rule, points: Points, labels: Labels) -> bool:
        belongs = isinstance(rule, IntervalsRule) and len(rule.intervals) <= self.k
        return belongs and np.array_equal(rule._labels(points), labels)
