"""Each column as floats times a power of two, with a proved error and no long integers."""

from typing import NamedTuple

import numpy as np

from vcgrowth._base.types import Array, Integers
from vcgrowth._points.points import Points


class Mantissas(NamedTuple):
    """A coordinate is (value + c)·2^exponent, for a constant c near its column's centre.

    A value is below 1/2 in size, and off by three roundings and any underflow. A column's largest
    is at least 1/4, unless all are exactly 0.
    """

    values: Array
    centres: Array
    exponents: Array


def mantissas(points: Points, centred: bool) -> Mantissas:
    """For at least one point. Unless `centred`, c is 0."""
    values, centres = np.zeros(points.values.shape), np.zeros(points.dim)
    exponents = np.zeros(points.dim, dtype=np.int64)
    binary = (np.array(points.reading) == "binary") & (points.values.dtype.kind == "f")
    with np.errstate(under="ignore", over="ignore"):
        if binary.any():
            columns = slice(None) if binary.all() else binary
            found = _of_floats(points.values[:, columns].astype(np.float64), centred)
            values[:, columns], centres[columns], exponents[columns] = found
        for j in np.flatnonzero(~binary).tolist():
            values[:, j], centres[j], exponents[j] = _of_integers(*points.scaled_column(j), centred)
        extra = np.frexp(np.abs(values).max(axis=0))[1] + 1
        return Mantissas(np.ldexp(values, -extra), np.ldexp(centres, -extra), exponents + extra)


def _of_floats(columns: Array, centred: bool) -> tuple[Array, Array, Array]:
    exponents = np.frexp(np.abs(columns).max(axis=0))[1]
    columns = np.ldexp(columns, -exponents)
    # By way of a point, so that a constant column becomes exactly zero.
    centres = centred * (columns[0] + (columns - columns[0]).mean(axis=0))
    return columns - centres, centres, exponents


def _of_integers(column: Integers, denominator: int, centred: bool) -> tuple[Array, float, int]:
    centre = centred * (sum(column.tolist()) // len(column))
    column = column - centre
    dropped, bottom = max(int(np.abs(column).max()).bit_length() - 200, 0), denominator.bit_length()
    scale, shown = (1 << bottom) / denominator, max(min(centre >> dropped, 2**900), -(2**900))
    return (column >> dropped).astype(np.float64) * scale, shown * scale, dropped - bottom
