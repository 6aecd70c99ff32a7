"""What a margin allows: proved bounds on Δ and on shattered sets, and a large shattered set.

All work on the points' principal axes, in O(n·r²) steps. docs/algorithms/margin.md has the proofs.
"""

import bisect
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from vcgrowth._algorithms.margin.geometry import Image, row_lengths
from vcgrowth._base.combinatorics import cover_count, subsets_up_to
from vcgrowth._base.types import Array, Indices, Labels
from vcgrowth._work import Work

# Far above the rounding of sums of squares.
_SLACK = 1 + 1e-9
_CENTRE_ROUNDS = 100
_CANDIDATES = 2048
_SQUARINGS = 6


class Capacity(NamedTuple):
    """The labellings are among those of vectors of this rank, and shatter no more than `size`."""

    rank: int
    size: int

    def bound(self, size: int) -> int:
        return min(cover_count(size, self.rank), subsets_up_to(size, self.size))


def capacity(axes: Image, bias: bool, margin: Fraction, work: Work) -> Capacity:
    """For distinct points on their principal axes."""
    size, dim = axes.coordinates.shape
    squared = max(axes.length(margin**2) / _SLACK - axes.error, 0) ** 2
    tails = axes.squared_tails()
    # A plane with the margin still separates the points if they move by less.
    rank = min(int(np.count_nonzero(tails.max(axis=0) >= squared)), dim) + bias
    sizes = np.arange(1, min(rank, size) + 1)
    spare = np.maximum(sizes[:, None] - np.arange(dim + 1) - bias, 0)
    possible = (spare**2 * squared <= _SLACK * _largest_sums(tails, len(sizes))).all(axis=1)
    if bias:
        spread = _largest_sums(_from_centre(axes.coordinates, work), len(sizes))
        possible &= 4 * (sizes // 2) * ((sizes + 1) // 2) * (sizes - 1) / sizes * squared <= spread
    return Capacity(rank, int(np.append(possible, False).argmin()))


def _largest_sums(squares: Array, most: int) -> Array:
    return np.cumsum(-np.sort(-squares, axis=0)[:most], axis=0)


def _from_centre(x: Array, work: Work) -> Array:
    """At least the squared distances from a point near the centre of the least enclosing ball.

    Frank and Wolfe's method finds it, as weights on the points.
    """
    squares, centre = row_lengths(x) ** 2, x.mean(axis=0)
    best, least, mean_square = centre, np.inf, squares.mean()
    for _ in range(_CENTRE_ROUNDS):
        work.check()
        distances = squares - 2 * x @ centre + centre @ centre
        row, variance = distances.argmax(), mean_square - centre @ centre
        if distances[row] < least:
            best, least = centre, distances[row]
        if not distances[row] > 1.001 * max(variance, 0):
            break
        step = (1 - variance / distances[row]) / 2
        centre = centre + step * (x[row] - centre)
        mean_square += step * (squares[row] - mean_square)
    return row_lengths(x - best) ** 2 * _SLACK + 2.0**-900


def proves_shattered(image: Image, bias: bool, margin: Fraction) -> bool:
    """Whether the least-squares planes w = W·y have the margin for all labels y = ±1 at once."""
    x, (size, dim) = image.coordinates, image.coordinates.shape
    if not dim or size > dim + bias:
        return False
    with np.errstate(all="ignore"):
        weights, offsets = _least_squares(x, bias)
        misfit = np.abs(x @ weights + offsets - np.eye(size))
        misfit += (dim + 4) * 2.0**-52 * (np.abs(x) @ np.abs(weights) + np.abs(offsets) + 1)
        needed = (image.length(margin**2) + image.error) * _norm_bound(weights) * size**0.5
        return bool(_SLACK * (misfit.sum(axis=1).max() + needed) < 1)


def _least_squares(x: Array, bias: bool) -> tuple[Array, Array]:
    centre = bias * x.mean(axis=0)
    weights = np.linalg.pinv(x - centre, 1e-13)
    return weights, bias / len(x) - centre @ weights


def _norm_bound(matrix: Array, squarings: int = _SQUARINGS) -> float:
    """At least the spectral norm, since |A|² = |AᵀA| and Frobenius's norm is no less."""
    frobenius = _SLACK * float(np.linalg.norm(matrix))
    if not squarings or not frobenius:
        return frobenius
    unit, rounding = matrix / frobenius, (len(matrix) + 8) * 2.0**-52
    return frobenius * (_norm_bound(unit.T @ unit, squarings - 1) + rounding) ** 0.5


def hard_labels(image: Image, bias: bool) -> Labels:
    """Labels for independent points that need a long w, by steepest ascent over single flips."""
    weights = _least_squares(image.coordinates, bias)[0]
    form = weights.T @ weights
    signs = np.where(np.linalg.eigh(form)[1][:, -1] > 0, 1, -1)
    for _ in range(4 * len(signs)):
        gains = form.diagonal() - signs * (form @ signs)
        if not gains.max() > 0:
            break
        signs[gains.argmax()] *= -1
    return signs > 0


def shattered_rows(axes: Image, bias: bool, margin: Fraction, work: Work) -> Indices:
    """The longest run that is proved shattered, of points each farthest from the flat before."""
    from scipy.linalg import qr

    x = axes.coordinates
    rows = np.argsort(-row_lengths(x), kind="stable")[:_CANDIDATES]
    if not x.size:
        return rows[:0]
    pivots = qr((x[rows[bias:]] - bias * x[rows[0]]).T, mode="r", pivoting=True)[1]
    rows = np.r_[rows[:bias], rows[bias:][pivots]][: x.shape[1] + bias]

    def fails(size: int) -> bool:
        work.check()
        return not proves_shattered(axes._replace(coordinates=x[rows[:size]]), bias, margin)

    return rows[: bisect.bisect(range(1, len(rows) + 1), False, key=fails)]
