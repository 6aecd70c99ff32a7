"""Stiemke's lemma by facial reduction: the signed rows a that every w with all a·w ≥ 0 makes zero.

They are the rows in the span of a strictly positive dependence. Gordan's alternative is decided in
that span's null space, at most r times with a dependence that enlarges it. This is done on a sample
of the rows, and a pass over all of them adds those that the sample's answer fails.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vcgrowth._algorithms.linear.separate.gordan import Dependence, Separator, solve
from vcgrowth._algorithms.linear.separate.halfspaces import Halfspaces
from vcgrowth._base.arrays import narrowed, row_blocks, spread
from vcgrowth._base.limits import TooLargeError
from vcgrowth._base.types import Indices, Integers, Labels
from vcgrowth._exact.linear_systems import reduced, solve_square
from vcgrowth._exact.null_spaces import null_space, product
from vcgrowth._exact.rank import find_basis
from vcgrowth._work import Work

# Random labels on so many rows a column all but always have a dependence of full rank.
_ROWS_PER_COLUMN = 4


class Face(NamedTuple):
    """Weights that are zero on the rows of `plane` and positive on the others.

    The rows of `dependence` span those of `plane`, so all weakly right weights are zero there.
    """

    weights: list[int]
    plane: Labels
    dependence: Dependence


class FacialReduction:
    """Nonzero integer vectors with their labels, and the sample that has decided so far."""

    def __init__(self, vectors: Integers, labels: Labels, work: Work) -> None:
        self._vectors, self._size = vectors, len(vectors)
        self._halfspaces = Halfspaces(vectors, labels, work)
        self._batch = _ROWS_PER_COLUMN * min(vectors.shape)
        self._sample = spread(np.arange(self._size), self._batch)

    def face(self, obstruction: Indices, work: Work) -> Face:
        """The search starts from `obstruction`, rows that no weights make all positive."""
        columns = self._spanning(np.arange(self._vectors.shape[1]), work)
        rows = self._halfspaces.rows(obstruction)[:, columns]
        found = solve(rows, np.ones(len(rows), dtype=bool), work)
        if isinstance(found, Separator):
            raise ValueError("the obstruction does not hold")
        known = Dependence(obstruction[found.rows], found.multipliers)
        while True:
            null = self._null_space(known.rows, columns, work)
            if not null.shape[1]:
                return Face([0] * len(null), np.ones(self._size, dtype=bool), known)
            outcome = self._decide(null, None, work)
            if not isinstance(outcome, Dependence):
                return Face(*outcome, known)
            known = self._joined(known, outcome, work)

    def thinned(
        self, face: Face, factors: Sequence[Sequence[int]], order: Sequence[int], work: Work
    ) -> list[int]:
        """Weights for the same face that do without as many inputs as they can, tried in `order`.

        Column j is a product of the inputs `factors[j]`. If the budget ends, so does the search.
        """
        place = {factor: index for index, factor in enumerate(order)}
        places = [[place[factor] for factor in each] for each in factors]
        holders: list[list[int]] = [[] for _ in order]
        for column, each in enumerate(places):
            for index in each:
                holders[index].append(column)
        weights, kept = face.weights, np.ones(len(factors), dtype=bool)
        start, length = 0, 1
        try:
            while start < len(order):
                dropped = [column for each in holders[start : start + length] for column in each]
                trial = kept.copy()
                trial[dropped] = False
                found: list[int] | None = weights
                if any(weights[column] for column in dropped):
                    found = self._within(face, np.flatnonzero(trial), work)
                if found is not None:
                    weights, kept, start, length = found, trial, start + length, 2 * length
                else:
                    start, length = start + (length == 1), 1
        except TooLargeError:
            pass
        return weights

    def _within(self, face: Face, columns: Indices, work: Work) -> list[int] | None:
        """Weights for the face in these columns alone, if there are any."""
        if not len(columns := self._spanning(columns, work)):
            return None
        null = self._null_space(face.dependence.rows, columns, work)
        outcome = self._decide(null, face.plane, work) if null.shape[1] else None
        return None if outcome is None or isinstance(outcome, Dependence) else outcome[0]

    def _spanning(self, columns: Indices, work: Work) -> Indices:
        if len(columns) <= self._size:
            return columns
        return np.sort(columns[find_basis(self._vectors[:, columns], work).columns])

    def _null_space(self, rows: Indices, columns: Indices, work: Work) -> Integers:
        """Of these rows, among the weights that are zero outside these columns."""
        part = self._vectors[np.ix_(rows, columns)]
        short = null_space(part, find_basis(part, work), work)
        null = np.zeros((self._vectors.shape[1], short.shape[1]), dtype=short.dtype)
        null[columns] = short
        return null

    def _decide(
        self, null: Integers, plane: Labels | None, work: Work
    ) -> tuple[list[int], Labels] | Dependence:
        """Weights from `null` that are positive off the plane, and the plane; or rows that cancel.

        Unless it is given, the plane has the rows that all of `null` makes zero.
        """
        while True:
            images = product(self._halfspaces.rows(self._sample), null, work)
            moving = (images != 0).any(axis=1)
            if plane is not None and len(stuck := self._sample[~moving & ~plane[self._sample]]):
                return Dependence(stuck[:1], [1])
            found = solve(images[moving], np.ones(moving.sum(), dtype=bool), work)
            if isinstance(found, Dependence):
                return Dependence(self._sample[moving][found.rows], found.multipliers)
            weights = product(null, narrowed(found.weights)[:, None], work)[:, 0].tolist()
            signs = self._halfspaces.signs(weights)
            wanted = max(self._batch, len(self._sample))
            failed = np.flatnonzero(signs < 0 if plane is None else (signs <= 0) & ~plane)
            if plane is None and not len(failed):
                failed = self._moving(np.flatnonzero(signs == 0), null, wanted, work)
            if not len(failed):
                return reduced(weights) if any(weights) else weights, signs == 0
            self._sample = np.union1d(self._sample, spread(failed, wanted))

    def _moving(self, rows: Indices, null: Integers, wanted: int, work: Work) -> Indices:
        """Those of the rows that `null` does not make zero, until there are enough."""
        found = rows[:0]
        for block in row_blocks(len(rows), len(null)):
            images = product(self._vectors[rows[block]], null, work)
            found = np.append(found, rows[block][(images != 0).any(axis=1)])
            if len(found) >= wanted:
                break
        return found

    def _joined(self, known: Dependence, more: Dependence, work: Work) -> Dependence:
        """One positive dependence of all the rows, where those of `more` sum into the others' span.

        The shares that cancel that sum may be negative. Enough of `known` makes up for them.
        """
        rows = self._halfspaces.rows(known.rows)
        basis = find_basis(rows, work)
        added = self._halfspaces.rows(more.rows)[:, basis.columns]
        total = product(added.T, narrowed(more.multipliers)[:, None], work)[:, 0]
        shares = np.zeros(len(rows), dtype=object)
        square = rows[np.ix_(basis.rows, basis.columns)].T
        shares[basis.rows], denominator = solve_square(square, -total, work)
        pairs = list(zip(shares.tolist(), known.multipliers, strict=True))
        times = max(-share // multiplier for share, multiplier in pairs) + 1
        multipliers = [share + times * multiplier for share, multiplier in pairs]
        multipliers += [denominator * multiplier for multiplier in more.multipliers]
        return Dependence(np.append(known.rows, more.rows), reduced(multipliers))
