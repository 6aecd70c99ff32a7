"""Closed axis-parallel boxes."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from vcgrowth._algorithms.orders import box_counting, streams
from vcgrowth._algorithms.orders.box_shattering import largest_shattered
from vcgrowth._algorithms.orders.fitting import best_box
from vcgrowth._algorithms.orders.growth_bounds import box_growth
from vcgrowth._algorithms.orders.obstructions import against_boxes, trapped_zeros
from vcgrowth._algorithms.orders.sorting import sort_columns, sort_subsets
from vcgrowth._base import checks
from vcgrowth._base.types import Array, Growth, Indices, Labels, Packed
from vcgrowth._families.order_rules import BoxRule
from vcgrowth._families.protocol.coordinatewise import CoordinatewiseFamily
from vcgrowth._families.protocol.growth import GrowthFunction
from vcgrowth._families.protocol.proofs import Obstruction, Rule
from vcgrowth._kernels.orders import boxes
from vcgrowth._points import Points
from vcgrowth._work import Work

# Larger subsets are counted one by one, each in the way and the order of columns that suit it.
_MOST_POINTS_IN_BATCH = 64
_STEPS_PER_LISTED = 30


@dataclass(frozen=True)
class Boxes(CoordinatewiseFamily):
    """Label 1 where x lies in a closed axis-parallel box, possibly empty.

    Examples
    --------
    >>> import vcgrowth as vg
    >>> vg.count(vg.Boxes(), [[0, 1], [1, 0], [1, 2], [2, 1]])
    16
    """

    def capacity(self, dim: int) -> int:
        return 2 * checks.whole("dim", dim, 1)

    def growth(self, dim: int) -> GrowthFunction:
        capacity = self.capacity(dim)
        formula = f"{'' if dim == 1 else 'at most '}Σ C(l, i) over i ≤ {capacity}"
        return GrowthFunction(formula, capacity == 2, partial(box_growth, dim=int(dim)), capacity)

    def _count_directly(self, points: Points, work: Work) -> int:
        return box_counting.count(box_counting.essential_orders(points, work), work)

    def _count_subsets(self, points: Points, subsets: Indices, work: Work) -> list[int]:
        size = subsets.shape[1]
        steps = box_counting.most_steps(size, points.dim)
        if not 0 < size <= _MOST_POINTS_IN_BATCH or not work.affords(steps):
            return super()._count_subsets(points, subsets, work)
        counts = []
        for batch in sort_subsets(points, subsets, work):
            job = partial(boxes.count, *batch, box_counting.WHOLE_TREE)
            counts += work.call(job, steps * len(batch.rows))
        return [1 + count for count in counts]

    def _sample_counts(self, points: Points, samples: int, seed: int, work: Work) -> Array:
        orders = box_counting.essential_orders(points, work)
        return box_counting.sample_counts(orders, samples, seed, work)

    def _upper_bound(self, points: Points, work: Work) -> Growth:
        starts = box_counting.essential_orders(points, work).starts
        (dim, distinct), values = starts.shape, starts.sum(axis=1).tolist()

        def bound(size: int) -> int:
            size = min(size, distinct)
            most, product = box_growth(size, dim), 1
            # A nonempty set is an interval of its own values in each column.
            for count in values:
                product *= min(count, size) * (min(count, size) + 1) // 2
                if product >= most:
                    break
            return min(most, 1 + product)

        return bound

    def _iter_packed(self, points: Points, work: Work) -> Iterator[Packed]:
        size, total = len(points), 1
        empty = [streams.constant(size, False)]
        if not size:
            return iter(empty)
        most = (_STEPS_PER_LISTED + size // 8) * box_growth(size, points.dim)
        if work.progress or not work.affords(most):
            total = box_counting.rough_count(box_counting.essential_orders(points, work), work)
            work.require((_STEPS_PER_LISTED + size // 8) * total, "Listing the boxes")
        chunks = boxes.labellings(*sort_columns(points.values, work), streams.rows_per_chunk(size))
        return streams.supervised(itertools.chain(empty, chunks), total, work)

    def _realises(self, points: Points, labels: Labels, work: Work) -> bool:
        return not len(trapped_zeros(points.values, labels))

    def _separate(self, points: Points, labels: Labels, work: Work) -> Rule | Obstruction:
        trapped = trapped_zeros(points.values, labels)
        if len(trapped):
            return Obstruction(against_boxes(points.values, labels, trapped[0], work))
        return _bounding_box(points, labels)

    def _confirms(self, rule: Rule, points: Points, labels: Labels) -> bool:
        return isinstance(rule, BoxRule) and np.array_equal(rule._labels(points), labels)

    def _refutes(self, points: Points, labels: Labels, certificate: Any) -> bool:
        ranges = [(min(column), max(column)) for column in points.values[labels].T if len(column)]
        return bool(ranges) and any(
            all(low <= x <= high for x, (low, high) in zip(zero, ranges, strict=True))
            for zero in points.values[~labels]
        )

    def _missing(self, points: Points, work: Work) -> Labels | None:
        if len(points) < 2:
            return None
        # Any more points than the capacity already hold one inside the others' bounding box.
        outside = box_counting.sole_extremes(
            sort_columns(points.values[: 2 * points.dim + 1], work)
        )
        return None if outside.all() else np.arange(len(points)) != outside.argmin()

    def _largest_shattered(self, points: Points, work: Work) -> Indices:
        return largest_shattered(points, work)

    def _best_fit(self, points: Points, labels: Labels, work: Work) -> tuple[Rule, bool]:
        if self._realises(points, labels, work):
            return _bounding_box(points, labels), True
        inside, proved = best_box(points.values, labels, work)
        return _bounding_box(points, inside & labels), proved


def _bounding_box(points: Points, chosen: Labels) -> BoxRule:
    rows, values = np.flatnonzero(chosen), points.values[chosen]
    if not len(rows):
        return BoxRule(None, None, _reading=points.reading)
    low, high = (
        tuple(points.exact_value(row, column) for column, row in enumerate(rows[extremes]))
        for extremes in (values.argmin(axis=0), values.argmax(axis=0))
    )
    return BoxRule(low, high, _reading=points.reading)
