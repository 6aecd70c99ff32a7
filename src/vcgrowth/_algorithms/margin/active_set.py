"""Goldfarb and Idnani's dual active-set method in exact arithmetic, from a proposed support.

It finds the least |w| with s·(w·x + b) ≥ 1. Where the proposal is right, that takes one system of
the support's order, and otherwise two more for each pivot. |w| grows at every round, so no support
comes back.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from vcgrowth._algorithms.linear.separate.halfspaces import Halfspaces
from vcgrowth._base.arrays import narrowed, row_blocks
from vcgrowth._base.types import Array, Integers
from vcgrowth._exact.flint_matrices import from_flint, to_flint
from vcgrowth._exact.linear_systems import products, solve_square
from vcgrowth._exact.rank import independent_part
from vcgrowth._work import Work

_GRAM_CELLS = 2**15


class Optimum(NamedTuple):
    """w is a multiple of Σ multiplier·sign·x over the rows. It is 0 if the labels overlap."""

    weights: list[int]
    rows: list[int]
    multipliers: list[int]


def optimum(points: Integers, signs: Array, bias: bool, start: list[int], work: Work) -> Optimum:
    """For signs ±1, of which both occur if there is a bias."""
    return _ActiveSet(points, signs, bias, work).run(start)


class _ActiveSet:
    def __init__(self, points: Integers, signs: Array, bias: bool, work: Work) -> None:
        self._points, self._signs, self._bias, self._work = points, signs.tolist(), bias, work
        self._lifted = np.insert(points, points.shape[1], int(bias), axis=1)
        self._constraints = Halfspaces(np.column_stack([self._lifted, -signs]), signs > 0, work)

    def run(self, start: list[int]) -> Optimum:
        support = [start[i] for i in independent_part(self._lifted[start], self._work).rows]
        support = support or [0] * self._bias
        while True:
            signs = [self._signs[row] for row in support]
            signed, offset, denominator = self._solve(support, signs, 0)
            multipliers = [sign * each for sign, each in zip(signs, signed, strict=True)]
            if min(multipliers, default=0) < 0:
                # Only a proposal can be wrong in this way.
                del support[multipliers.index(min(multipliers))]
                continue
            columns = self._points[support].T
            weights = list(products(columns, signed, self._work)) if support else [0] * len(columns)
            # For integers, "at least d" is "twice that above 2d − 1".
            doubled = [2 * each for each in (*weights, offset)]
            row = self._constraints.worst([*doubled, 2 * denominator - 1])
            if row is None:
                return Optimum(weights, support, multipliers)
            value = next(products(self._lifted[[row]], [*weights, offset], self._work))
            shortfall = 1 - Fraction(self._signs[row] * value, denominator)
            scaled = [Fraction(each, denominator) for each in multipliers]
            if (overlap := self._enter(support, scaled, row, shortfall)) is not None:
                return overlap

    def _enter(
        self, support: list[int], multipliers: list[Fraction], row: int, shortfall: Fraction
    ) -> Optimum | None:
        """Bring a violated row into the support, or show that no plane can serve them all."""
        while True:
            *inner, own = self._gram([*support, row], [row]).ravel().tolist()
            shares, offset, denominator = self._solve(support, inner, 1)
            inside = offset + sum(a * b for a, b in zip(shares, inner, strict=True))
            distance = own * denominator - inside
            signs = (self._signs[row] * self._signs[each] for each in support)
            falls = [sign * share for sign, share in zip(signs, shares, strict=True)]
            reach = [(multipliers[i] / fall, i) for i, fall in enumerate(falls) if fall > 0]
            if distance and (not reach or shortfall <= distance * min(reach)[0]):
                support.append(row)
                return None
            if not reach:
                zero = [0] * self._points.shape[1]
                return Optimum(zero, [*support, row], [*(-fall for fall in falls), denominator])
            step, leaving = min(reach)
            shortfall -= step * distance
            multipliers = [a - step * b for a, b in zip(multipliers, falls, strict=True)]
            del support[leaving], multipliers[leaving]

    def _solve(self, rows: list[int], values: list[int], total: int) -> tuple[list[int], int, int]:
        """(c, b, d) with Gram·c + b = d·values. With a bias Σ c = d·total, and else b = 0."""
        if not rows:
            return [], 0, 1
        matrix = self._gram(rows, rows)
        if not self._bias:
            solution, denominator = solve_square(matrix, narrowed(values), self._work)
            return solution, 0, denominator
        bordered = np.ones((len(rows) + 1, len(rows) + 1), dtype=matrix.dtype)
        bordered[:-1, :-1], bordered[-1, -1] = matrix, 0
        solution, denominator = solve_square(bordered, narrowed([*values, total]), self._work)
        return solution[:-1], solution[-1], denominator

    def _gram(self, rows: list[int], columns: list[int]) -> Integers:
        left, right, parts = self._points[rows], to_flint(self._points[columns].T), []
        for block in row_blocks(len(rows), left.shape[1], _GRAM_CELLS):
            self._work.spend(left[block].size * (60 + 4 * len(columns)))
            parts.append(from_flint(to_flint(left[block]) * right))
        return np.vstack(parts)
