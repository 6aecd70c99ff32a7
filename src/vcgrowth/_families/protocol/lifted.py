"""Families whose rules are the signs of a linear form on lifted points."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from vcgrowth._algorithms.linear.count.estimating import sample_counts
from vcgrowth._algorithms.linear.count.planning import ESTIMATE_INSTEAD, count_chambers, plan_count
from vcgrowth._algorithms.linear.count.subsets import count_subsets
from vcgrowth._algorithms.linear.fit.fewest_errors import fewest_errors
from vcgrowth._algorithms.linear.lifting import Lift, lift
from vcgrowth._algorithms.linear.listing.chambers import iter_chambers
from vcgrowth._algorithms.linear.matroid import distinct_lines
from vcgrowth._algorithms.linear.separate.circuits import missing_signs, refutes
from vcgrowth._algorithms.linear.separate.gordan import Separator, solve
from vcgrowth._base.combinatorics import cover_count
from vcgrowth._base.equal_rows import distinct_rows
from vcgrowth._base.types import Array, Growth, Indices, Integers, Labels, Packed
from vcgrowth._exact.rank import find_basis
from vcgrowth._families.protocol.family import Family
from vcgrowth._families.protocol.growth import GrowthFunction
from vcgrowth._families.protocol.proofs import Obstruction, Rule
from vcgrowth._points import Points
from vcgrowth._work import Work

_PROBE_CELLS = 500_000
_PROBE_COLUMNS = 100


class LiftedFamily(Family):
    """Dichotomies are chambers. A subclass says how points become vectors, and weights a rule."""

    def capacity(self, dim: int) -> int:
        raise NotImplementedError

    def _lift(self, points: Points) -> Lift:
        return lift(points)

    def _vectors(self, lifted: Lift) -> Integers:
        """A nonzero integer vector for each point."""
        raise NotImplementedError

    def _features(self, points: Points) -> Array:
        """The same vectors as the textbook has them, unscaled, to recheck proofs with."""
        raise NotImplementedError

    def _rule(self, weights: Sequence[int], lifted: Lift, points: Points) -> Rule:
        raise NotImplementedError

    def _vectors_of(self, points: Points) -> Integers:
        return self._vectors(self._lift(points))

    def _vectors_for_subsets(self, points: Points, subsets: Indices) -> tuple[Integers, Indices]:
        """Lift only the points in use, and renumber the subsets to match."""
        used, renumbered = np.unique(subsets, return_inverse=True)
        return self._vectors_of(points.take(used)), renumbered.reshape(subsets.shape)

    def _refuse_if_hopeless(self, points: Points, work: Work) -> None:
        """Judge a huge table by a part of it, since even converting all of it would take long."""
        width = self.capacity(points.dim)
        if work.budget is None or len(points) * width <= 2 * _PROBE_CELLS:
            return
        kept = min(points.dim, _PROBE_COLUMNS)
        while kept > 1 and self.capacity(kept) > _PROBE_COLUMNS + 1:
            kept -= 1
        columns = slice(None, None, 1 + max(points.dim - 1, 0) // max(kept, 1))
        cells = points.values[:: 1 + len(points) * self.capacity(kept) // _PROBE_CELLS]
        # Points that are few for their columns may be independent, which a projection would hide.
        many = 2 * width
        if len(points) < many or len(distinct_rows(cells)[0]) < min(many, len(cells)):
            return
        vectors = self._vectors_of(Points(cells[:, columns], points.reading[columns]))
        steps = sum(plan.steps for plan in plan_count(vectors[vectors.any(axis=1)], work.local()))
        what = f"Counting exactly on even a part of the {len(points)} points in R^{points.dim}"
        work.require(steps, what, ESTIMATE_INSTEAD)

    def _count(self, points: Points, work: Work, method: str = "auto") -> int:
        self._refuse_if_hopeless(points, work)
        return count_chambers(self._vectors_of(points), work, method)

    def _count_subsets(self, points: Points, subsets: Indices, work: Work) -> list[int]:
        return count_subsets(*self._vectors_for_subsets(points, subsets), work)

    def _sample_counts(self, points: Points, samples: int, seed: int, work: Work) -> Array:
        return sample_counts(self._vectors_of(points), samples, seed, work)

    def _upper_bound(self, points: Points, work: Work) -> Growth:
        lines = distinct_lines(self._vectors_of(points))
        return partial(_at_most_cover, len(lines), find_basis(lines, work).rank)

    def _iter_packed(self, points: Points, work: Work) -> Iterator[Packed]:
        return iter_chambers(self._vectors_of(points), work)

    def _separate(self, points: Points, labels: Labels, work: Work) -> Rule | Obstruction:
        lifted = self._lift(points)
        found = solve(self._vectors(lifted), labels, work)
        if isinstance(found, Separator):
            return self._rule(found.weights, lifted, points)
        return Obstruction(found.rows, found.multipliers)

    def _realises(self, points: Points, labels: Labels, work: Work) -> bool:
        return isinstance(solve(self._vectors_of(points), labels, work), Separator)

    def _refutes(self, points: Points, labels: Labels, certificate: Any) -> bool:
        return refutes(self._features(points), labels, certificate)

    def _missing(self, points: Points, work: Work) -> Labels | None:
        return missing_signs(self._vectors_of(points), work)

    def _largest_shattered(self, points: Points, work: Work) -> Indices | None:
        return find_basis(self._vectors_of(points), work).rows

    def _best_fit(self, points: Points, labels: Labels, work: Work) -> tuple[Rule, bool]:
        return self._fewest_errors(points, labels, work, pinned=0)

    def _fewest_errors(
        self, points: Points, labels: Labels, work: Work, pinned: int
    ) -> tuple[Rule, bool]:
        lifted = self._lift(points)
        weights, exact = fewest_errors(self._vectors(lifted), labels, work, pinned=pinned)
        return self._rule(weights, lifted, points), exact


def cover_growth(rank: int) -> GrowthFunction:
    formula = f"2·Σ C(l − 1, k) over k < {rank}"
    return GrowthFunction(formula, True, partial(cover_count, rank=rank), rank)


def _at_most_cover(lines: int, rank: int, size: int) -> int:
    return cover_count(min(size, lines), rank)
