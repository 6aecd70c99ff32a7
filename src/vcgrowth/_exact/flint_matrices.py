"""Integer matrices between NumPy and FLINT."""

from flint import fmpz_mat

from vcgrowth._base.arrays import narrowed
from vcgrowth._base.types import Integers


def to_flint(matrix: Integers) -> fmpz_mat:
    return fmpz_mat(*matrix.shape, matrix.ravel().tolist())


def from_flint(matrix: fmpz_mat) -> Integers:
    entries = narrowed([int(entry) for entry in matrix.entries()])
    return entries.reshape(matrix.nrows(), matrix.ncols())
