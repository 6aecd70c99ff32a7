"""The linear symmetries of vectors over Z[√d], ready for the count over orbits.

The search is that of integer vectors, guided by the invariant form modulo a prime in which d is a
square. Each generator is checked in integers, on the rational matrix of twice the size.
"""

import functools
import itertools
import math

import numpy as np
from flint import fmpz

from vcgrowth._algorithms.linear.symmetry.detection import Subject, Symmetry, search_symmetry
from vcgrowth._algorithms.linear.symmetry.invariant_form import products_modulo
from vcgrowth._algorithms.linear.symmetry.jobs import Reduced
from vcgrowth._algorithms.linear.symmetry.lattice_basis import Lattice
from vcgrowth._base.types import Array
from vcgrowth._exact.quadratic_matrix import QuadraticMatrix, splits
from vcgrowth._kernels.linear.symmetry import Vectors
from vcgrowth._work import Work


class _QuadraticReduced(Reduced):
    """The vectors modulo primes whose product exceeds the norm of every minor."""

    def __init__(self, matrix: QuadraticMatrix) -> None:
        self.size, self.rank = matrix.shape
        self._matrix, self._bits = matrix, matrix.norm_bits()
        self._first = self._modulo(self.primes(0))

    def primes(self, attempt: int) -> list[int]:
        bits = min(62, 64 - self.rank.bit_length())
        if self._bits < bits - 1:
            primes = (p for p in itertools.count(2**self._bits + 1, 2) if fmpz(p).is_prime())
            return [next(p for p in primes if splits(self._matrix.radicand, p))]
        count = math.ceil(self._bits / (bits - 1))
        return [self._matrix.prime(bits, attempt * count + index) for index in range(count)]

    def _modulo(self, primes: list[int]) -> Vectors:
        tables = np.stack([self._matrix.modulo(prime) for prime in primes])
        return Vectors(np.array(primes, dtype=np.uint64), tables)


def find_quadratic_symmetry(matrix: QuadraticMatrix, work: Work, steps: float) -> Symmetry | None:
    """Like `find_symmetry`."""
    lattice = functools.cache(lambda: Lattice(matrix.doubled(), work))
    subject = Subject(
        size=matrix.shape[0],
        rank=matrix.shape[1],
        screen_steps=0,
        products=lambda: products_modulo(matrix.prime, matrix.modulo),
        is_symmetry=lambda permutation: lattice().is_symmetry(_doubled(permutation)),
        reduced=lambda: _QuadraticReduced(matrix),
    )
    return search_symmetry(subject, work, steps)


def _doubled(permutation: Array) -> Array:
    """From the points ±v to the points ±v and ±√d·v. A rational map of those is linear over √d."""
    images = (permutation // 2 * 4 + permutation % 2).reshape(-1, 2)
    return np.hstack([images, images + 2]).ravel()
