"""Families whose rules are the signs of a linear form on lifted points."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from vcgrowth._algorithms.linear.count.knuth_estimate import (
    DirectSum,
    ordered_summands,
    path_steps,
    sample_counts,
)
from vcgrowth._algorithms.linear.count.planning import ESTIMATE_INSTEAD, count_chambers, count_steps
from vcgrowth._algorithms.linear.count.prefix_ranks import PrefixRanks, prefix_ranks
from vcgrowth._algorithms.linear.count.subsets import count_subsets
from vcgrowth._algorithms.linear.fit.fewest_errors import fewest_errors
from vcgrowth._algorithms.linear.lifting import Lift, lift
from vcgrowth._algorithms.linear.listing.chambers import iter_chambers
from vcgrowth._algorithms.linear.matroid import distinct_lines
from vcgrowth._algorithms.linear.separate.circuits import missing_signs, refutes
from vcgrowth._algorithms.linear.separate.gordan import Separator, solve
from vcgrowth._base import checks
from vcgrowth._base.combinatorics import cover_count
from vcgrowth._base.equal_rows import distinct_rows
from vcgrowth._base.types import Array, Growth, Indices, Integers, Labels, Packed
from vcgrowth._base.unbiased import Estimates
from vcgrowth._exact.rank import find_basis
from vcgrowth._families.protocol.abilities import METHODS, Abilities
from vcgrowth._families.protocol.built_in import BuiltIn
from vcgrowth._families.protocol.growth import GrowthFunction
from vcgrowth._families.protocol.proofs import Obstruction, Rule
from vcgrowth._families.protocol.trace import Trace, prepared
from vcgrowth._points import Points
from vcgrowth._work import Work

_PROBE_CELLS = 500_000
_PROBE_COLUMNS = 100


class LiftedFamily(BuiltIn):
    _abilities = Abilities(METHODS, counts_directly=True, estimates=True, finds_dimension=True)

    def _parameters(self, dim: int) -> int:
        """How many weights of a rule are free."""
        raise NotImplementedError

    def capacity(self, dim: int) -> int:
        return self._parameters(checks.whole("dim", dim))

    def growth(self, dim: int) -> GrowthFunction:
        return cover_growth(self._parameters(checks.whole("dim", dim)))


L = TypeVar("L", bound=LiftedFamily)


class LiftedTrace(Trace[L]):
    """Dichotomies are chambers. A subclass says how points become vectors, and weights a rule."""

    # How many vectors come before those of the points, with their labels fixed at 1.
    _pinned = 0

    @cached_property
    def lifted(self) -> Lift:
        return lift(self.points)

    @cached_property
    def vectors(self) -> Integers:
        """A nonzero integer vector for each point."""
        raise NotImplementedError

    def _features(self) -> Array:
        """The same vectors as the textbook has them, unscaled, to recheck proofs with."""
        raise NotImplementedError

    def _rule(self, weights: Sequence[int]) -> Rule:
        raise NotImplementedError

    def _signs(self, labels: Labels) -> Labels:
        return np.concatenate([np.ones(self._pinned, dtype=bool), labels])

    def _refuse_if_hopeless(self, work: Work) -> None:
        """Judge a huge table by a part of it, since even converting all of it would take long."""
        points, parameters = self.points, self.family._parameters
        width = parameters(points.dim)
        if work.budget is None or len(points) * width <= 2 * _PROBE_CELLS:
            return
        kept = min(points.dim, _PROBE_COLUMNS)
        while kept > 1 and parameters(kept) > _PROBE_COLUMNS + 1:
            kept -= 1
        columns = slice(None, None, 1 + max(points.dim - 1, 0) // max(kept, 1))
        cells = points.values[:: 1 + len(points) * parameters(kept) // _PROBE_CELLS]
        # Points that are few for their columns may be independent, which a projection would hide.
        many = 2 * width
        if len(points) < many or len(distinct_rows(cells)[0]) < min(many, len(cells)):
            return
        vectors = type(self)(
            self.family, Points(cells[:, columns], points.reading[columns])
        ).vectors
        what = f"Counting exactly on even a part of the {len(points)} points in R^{points.dim}"
        work.require(count_steps(vectors[vectors.any(axis=1)], work), what, ESTIMATE_INSTEAD)

    def count(self, work: Work, method: str = "auto") -> int:
        self._refuse_if_hopeless(work)
        return count_chambers(self.vectors, work, method) >> self._pinned

    def price(self, work: Work) -> float:
        self._refuse_if_hopeless(work)
        return count_steps(self.vectors, work)

    def count_subsets(self, subsets: Indices, work: Work) -> list[int]:
        if not self._pinned:
            return count_subsets(self.vectors, subsets, work)
        with_pin = np.insert(subsets + 1, 0, 0, axis=1)
        return [count // 2 for count in count_subsets(self.vectors, with_pin, work)]

    @prepared
    def _direct_sum(self, work: Work) -> DirectSum:
        return ordered_summands(self.vectors, work.local())

    def sample_counts(self, samples: int, seed: int, work: Work) -> Estimates:
        chambers = sample_counts(self._direct_sum(work), samples, seed, work)
        return chambers.times(Estimates.known(-self._pinned, samples))

    def count_bound(self, work: Work) -> int:
        return self._direct_sum(work).bound >> self._pinned

    @prepared
    def _prefix_ranks(self, work: Work) -> PrefixRanks:
        return prefix_ranks(distinct_lines(self.vectors), work.local())

    def upper_bound(self, work: Work) -> Growth:
        ranks, pinned = self._prefix_ranks(work), self._pinned
        return lambda size: ranks.bound(size + pinned) >> pinned

    def sample_steps(self) -> float:
        return path_steps(len(self), min(len(self), self.family._parameters(self.points.dim)))

    @prepared
    def _lines_and_rank(self, work: Work) -> tuple[int, int]:
        lines = distinct_lines(self.vectors)
        return len(lines), find_basis(lines, work).rank

    def general_position_bound(self, work: Work) -> Growth:
        (most, rank), pinned = self._lines_and_rank(work), self._pinned
        return lambda size: cover_count(min(size + pinned, most), rank) >> pinned

    def iter_packed(self, work: Work) -> Iterator[Packed]:
        return iter_chambers(self.vectors, work)

    def separate(self, labels: Labels, work: Work) -> Rule | Obstruction:
        found = solve(self.vectors, self._signs(labels), work)
        if isinstance(found, Separator):
            return self._rule(found.weights)
        rows = found.rows[found.rows >= self._pinned] - self._pinned
        return Obstruction(rows, None if self._pinned else found.multipliers)

    def realises(self, labels: Labels, work: Work) -> bool:
        return isinstance(solve(self.vectors, self._signs(labels), work), Separator)

    def refutes(self, labels: Labels, certificate: Any) -> bool:
        return refutes(self._features(), self._signs(labels), certificate)

    def missing(self, work: Work) -> Labels | None:
        return missing_signs(self.vectors, work)

    def largest_shattered(self, work: Work) -> Indices:
        return find_basis(self.vectors, work).rows

    def best_fit(self, labels: Labels, work: Work) -> tuple[Rule, bool]:
        weights, exact = fewest_errors(self.vectors, self._signs(labels), work, pinned=self._pinned)
        return self._rule(weights), exact


def cover_growth(rank: int) -> GrowthFunction:
    formula = f"2·Σ C(l − 1, k) over k < {rank}"
    return GrowthFunction(formula, True, partial(cover_count, rank=rank), rank)
