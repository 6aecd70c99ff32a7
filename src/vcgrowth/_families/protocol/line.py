"""What thresholds and intervals share: along the line, the label changes only so many times."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from vcgrowth._algorithms.orders import line_checks, streams
from vcgrowth._algorithms.orders.columns import clash
from vcgrowth._algorithms.orders.sorting import sort_columns
from vcgrowth._base import checks
from vcgrowth._base.combinatorics import cover_count, subsets_up_to
from vcgrowth._base.types import Array, Growth, Indices, Labels, Packed
from vcgrowth._families.protocol.family import Family
from vcgrowth._families.protocol.proofs import Obstruction, Rule
from vcgrowth._points import Points
from vcgrowth._work import Work


class LineFamily(Family):
    """Labellings with at most `_changes` changes from left to right.

    They start from label 0 to the left of all points, or from either label if `_free_start`. A cut
    is the rank of a distinct value at which the label changes; a cut at 0 makes the first label 1.
    """

    @property
    def _changes(self) -> int:
        raise NotImplementedError

    @property
    def _free_start(self) -> bool:
        return False

    def _rule(self, points: Points, rows: Indices, cuts: Indices) -> Rule:
        """The rule with these cuts. `rows` holds a row for each distinct value, in order."""
        raise NotImplementedError

    def _best_cuts(self, gains: Array) -> Indices:
        """The cuts that label 1 the greatest gain. `gains[i]` sums the first i distinct values."""
        raise NotImplementedError

    def capacity(self, dim: int) -> int:
        if checks.whole("dim", dim) != 1:
            raise ValueError(f"dim must be 1 for {type(self).__name__}, not {dim}")
        return self._changes + self._free_start

    def _check(self, points: Points) -> None:
        if points.dim != 1:
            raise ValueError(
                f"{type(self).__name__} label points on a line, so X must have one column, "
                f"not {points.dim}. Pick a column, or use Stumps or Boxes"
            )

    def _count_distinct(self, values: int) -> int:
        if self._free_start:
            return cover_count(values, self._changes + 1)
        return subsets_up_to(values, self._changes)

    def _count(self, points: Points, work: Work, method: str = "auto") -> int:
        if method == "lp":
            return line_checks.count_by_extension(points, self._changes, self._free_start, work)
        if method == "exhaustive":
            return line_checks.count_exhaustively(points, self._changes, self._free_start, work)
        refuse_symmetry(self, method)
        return self._count_distinct(_distinct_values(points))

    def _count_subsets(self, points: Points, subsets: Indices, work: Work) -> list[int]:
        ordered = np.sort(points.values[:, 0][subsets], axis=1)
        repeats = np.count_nonzero(ordered[:, 1:] == ordered[:, :-1], axis=1).tolist()
        counts = {each: self._count_distinct(subsets.shape[1] - each) for each in set(repeats)}
        return [counts[each] for each in repeats]

    def _upper_bound(self, points: Points, work: Work) -> Growth:
        values = _distinct_values(points)
        return lambda size: self._count_distinct(min(size, values))

    def _iter_packed(self, points: Points, work: Work) -> Iterator[Packed]:
        return streams.supervised(self._chunks(points), self._count(points, work), work)

    def _chunks(self, points: Points) -> Iterator[Packed]:
        orders = sort_columns(points.values, Work())
        members, starts = orders.rows[0], np.flatnonzero(orders.starts[0])
        for label in (False, True)[: 1 + (self._free_start and len(points) > 0)]:
            yield streams.constant(len(points), label)
            if len(points):
                yield from streams.flips(members, starts, self._changes, self._free_start, label)

    def _separate(self, points: Points, labels: Labels, work: Work) -> Rule | Obstruction:
        rows, ranks = _ranked(points)
        if (twins := clash(ranks, labels)) is not None:
            return Obstruction(twins)
        cuts = np.flatnonzero(np.diff(labels[rows], prepend=False))
        # One value from each run; with a fixed start, a leading run of zeros is no obstacle.
        runs = np.union1d(cuts, [0]) if self._free_start else cuts
        if len(runs) > self.capacity(1):
            return Obstruction(np.sort(rows[runs[: self.capacity(1) + 1]]))
        return self._rule(points, rows, cuts)

    def _refutes(self, points: Points, labels: Labels, certificate: Any) -> bool:
        pairs = sorted(set(zip(points.exact()[:, 0], labels.tolist(), strict=True)))
        if any(left == right for (left, _), (right, _) in pairwise(pairs)):
            return True
        sequence = [False] * (not self._free_start) + [label for _, label in pairs]
        return sum(left != right for left, right in pairwise(sequence)) > self._changes

    def _missing(self, points: Points, work: Work) -> Labels | None:
        rows, ranks = _ranked(points)
        if len(rows) > self.capacity(1):
            return ranks % 2 == 0
        repeats = rows[ranks] != np.arange(len(points))
        return repeats if repeats.any() else None

    def _largest_shattered(self, points: Points, work: Work) -> Indices:
        return np.sort(_ranked(points)[0][: self.capacity(1)])

    def _best_fit(self, points: Points, labels: Labels, work: Work) -> tuple[Rule, bool]:
        rows, ranks = _ranked(points)
        gains = 2 * np.bincount(ranks[labels], minlength=len(rows)) - np.bincount(ranks)
        return self._rule(points, rows, self._best_cuts(np.cumsum(np.append(0, gains)))), True


def refuse_symmetry(family: Family, method: str) -> None:
    if method == "symmetry":
        raise ValueError(
            f'method="symmetry" does not apply to {type(family).__name__}; '
            'use "auto", "recursion", "lp" or "exhaustive"'
        )


def _distinct_values(points: Points) -> int:
    ordered = np.sort(points.values[:, 0])
    return len(ordered) - int(np.count_nonzero(ordered[1:] == ordered[:-1]))


def _ranked(points: Points) -> tuple[Indices, Indices]:
    """A row for each distinct value, by increasing value, and every row's rank."""
    # In short steps, since Ctrl-C cannot interrupt one; np.unique would be a single long one.
    members, starts = (each[0] for each in sort_columns(points.values, Work()))
    ranks = np.empty(len(points), dtype=np.intp)
    ranks[members] = np.cumsum(starts) - 1
    return members[starts].astype(np.intp), ranks
