"""The weights of rows as users give them."""

from typing import Any

import numpy as np

from vcgrowth._base.types import Array, Floats
from vcgrowth._points.reading import read_points


def read_weights(weights: Any, size: int, floats: Floats) -> Array:
    """Python's ints and fractions. Floats are read as a column of points is."""
    expected = f"weights must hold one finite number for each of {size} points"
    try:
        column = read_points(weights, floats)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{expected}, but read as X: {error}") from error
    if len(column) != size or (size and column.dim != 1):
        raise ValueError(f"{expected}, not {np.shape(weights)}")
    exact = column.exact().reshape(size).astype(object)
    if len(negative := np.flatnonzero(exact < 0)):
        raise ValueError(f"weights must not be negative, but that of row {negative[0]} is")
    return exact
