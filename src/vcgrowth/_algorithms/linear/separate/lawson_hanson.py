"""Lawson and Hanson's non-negative least squares, for the point of a convex hull nearest to 0.

In about n·r² floating-point steps it proposes a separator, or the rows of a positive dependence.
"""

import math

import numpy as np

from vcgrowth._algorithms.linear.separate.halfspaces import Halfspaces
from vcgrowth._base.types import Indices
from vcgrowth._exact.linear_systems import solve_square, solving_steps
from vcgrowth._exact.primes import minor_bits
from vcgrowth._exact.rank import find_basis
from vcgrowth._kernels.linear.separate import nearest_point
from vcgrowth._work import Work

NEARLY_DEGENERATE = "Separating these nearly degenerate points in exact arithmetic"


class Proposer:
    """Looks for the point of the signed rows' convex hull that is nearest to the origin."""

    def __init__(self, halfspaces: Halfspaces, work: Work) -> None:
        self._halfspaces, self._work = halfspaces, work
        self._image, self._exponents = halfspaces.image, list(halfspaces.exponents)
        # The weights whose products with the rows are the image's added columns.
        self._added: list[list[int]] = []
        self._point, self._support = np.empty(0), np.empty(0, dtype=np.intp)

    def propose(self) -> tuple[list[int], Indices]:
        """Weights that may separate the rows, and rows that may have a positive dependence."""
        steps = 2 * self._image.size * min(self._image.shape)
        point, support = self._work.call(lambda stop: nearest_point(self._image, stop), steps)
        largest = np.abs(point).max()
        self._point = point if math.isfinite(largest) else np.zeros(len(point))
        self._support = np.sort(support)
        unit, top = math.frexp(largest)[1] - 53, max(self._exponents)
        pairs = zip(self._point.tolist(), self._exponents, strict=True)
        shares = [round(math.ldexp(x, -unit)) << (top - exponent) for x, exponent in pairs]
        width = len(self._halfspaces.exponents)
        weights = shares[:width]
        for share, added in zip(shares[width:], self._added, strict=True):
            weights = [w + share * x for w, x in zip(weights, added, strict=True)]
        return weights, self._support

    def precondition(self, rows: Indices) -> None:
        """Let floating point see that these rows are independent.

        They seem dependent where a column nearly depends on others, say as their rounded sum. Exact
        weights with the product 1 on all of them pick out what rounding hides. Their products
        become one more column, which leaves the problem the same.
        """
        exact = self._halfspaces.rows(rows)
        steps = solving_steps(len(rows), minor_bits(exact)) + 100 * self._image.size
        self._work.require(steps * (len(self._added) + 1), NEARLY_DEGENERATE)
        columns = find_basis(exact, self._work).columns
        weights = np.zeros(exact.shape[1], dtype=object)
        ones = np.ones(len(rows), dtype=np.int64)
        weights[columns] = solve_square(exact[:, columns], ones, self._work)[0]
        column, exponent = self._halfspaces.image_of(weights.tolist())
        self._image = np.column_stack([self._image, column])
        self._exponents.append(exponent)
        self._added.append(weights.tolist())

    def tightest_first(self) -> Indices:
        """All rows, in the order in which the last proposal suggests them for a basis."""
        slack = self._image[:, : len(self._point)] @ self._point
        slack[self._support] = -np.inf
        return np.argsort(slack, kind="stable")
