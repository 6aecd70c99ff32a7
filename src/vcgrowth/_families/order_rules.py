"""The rules of the families that see only order. Their parameters are exact numbers."""

from dataclasses import dataclass

import numpy as np

from vcgrowth._algorithms.orders.columns import Column, require_columns
from vcgrowth._base.types import Exact, Labels
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth._points import Points


@dataclass(frozen=True, repr=False, eq=False)
class ThresholdRule(Rule):
    """Label 1 where x > threshold if `above`, and otherwise where x ≤ threshold."""

    threshold: Exact
    above: bool = True

    def _labels(self, points: Points) -> Labels:
        require_columns(points, 1)
        return Column(points, 0).exceeds(self.threshold) == self.above


@dataclass(frozen=True, repr=False, eq=False)
class IntervalsRule(Rule):
    """Label 1 where low ≤ x ≤ high for one of the pairs (low, high)."""

    intervals: tuple[tuple[Exact, Exact], ...]

    def _labels(self, points: Points) -> Labels:
        require_columns(points, 1)
        column, inside = Column(points, 0), np.zeros(len(points), dtype=bool)
        for low, high in self.intervals:
            inside[column.below(low) : column.up_to(high)] = True
        return column.select(inside)


@dataclass(frozen=True, repr=False, eq=False)
class StumpRule(Rule):
    """Label 1 where x[column] > threshold if `above`, and otherwise where x[column] ≤ threshold."""

    column: int
    threshold: Exact
    above: bool = True

    def _labels(self, points: Points) -> Labels:
        if not 0 <= self.column < points.dim:
            raise ValueError(f"X must have a column {self.column}, but has only {points.dim}")
        return Column(points, self.column).exceeds(self.threshold) == self.above


@dataclass(frozen=True, repr=False, eq=False)
class BoxRule(Rule):
    """Label 1 where low ≤ x ≤ high in every column. The empty box has None for both corners."""

    low: tuple[Exact, ...] | None
    high: tuple[Exact, ...] | None

    def _labels(self, points: Points) -> Labels:
        if self.low is None or self.high is None:
            return np.zeros(len(points), dtype=bool)
        require_columns(points, len(self.low))
        inside = np.ones(len(points), dtype=bool)
        for index, (low, high) in enumerate(zip(self.low, self.high, strict=True)):
            column = Column(points, index)
            inside &= column.within(column.below(low), column.up_to(high))
        return inside
