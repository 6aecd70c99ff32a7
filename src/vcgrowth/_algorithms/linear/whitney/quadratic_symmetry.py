"""The linear symmetries of vectors over Z[√d], ready for the count over orbits.

The search is that of integer vectors, guided by the invariant form modulo a prime in which d is a
square. Each generator is checked in integers, on the rational matrix of twice the size.
"""

import functools
import itertools
import math

import numpy as np
from flint import fmpz, nmod_mat

from vcgrowth._algorithms.linear.symmetry.cost import estimate_steps
from vcgrowth._algorithms.linear.symmetry.detection import MAX_RANK, MAX_VECTORS, Symmetry
from vcgrowth._algorithms.linear.symmetry.invariant_form import Products
from vcgrowth._algorithms.linear.symmetry.jobs import Reduced
from vcgrowth._algorithms.linear.symmetry.lattice_basis import Lattice
from vcgrowth._algorithms.linear.symmetry.partition_backtrack import PartitionBacktrack
from vcgrowth._algorithms.linear.symmetry.stabiliser_chain import tabulate_chain
from vcgrowth._algorithms.linear.symmetry.weights import Weights
from vcgrowth._base.limits import TooLargeError
from vcgrowth._base.types import Array
from vcgrowth._exact.quadratic_matrix import QuadraticMatrix, splits
from vcgrowth._kernels.linear.symmetry import Vectors
from vcgrowth._work import Work

# As for integer vectors: the size of the form's prime, and the limits of the search.
_FORM_BITS = 24
_FORM_ATTEMPTS = 8
_BLIND_SHARE = 0.02
_MOST_SEARCH_STEPS = 10**9
_MOST_DISTINCT_SHARE = 0.75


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
    (size, rank), forced = matrix.shape, steps == math.inf
    if size > MAX_VECTORS or rank > MAX_RANK:
        if not forced:
            return None
        raise TooLargeError(
            f'method="symmetry" takes at most {MAX_VECTORS} distinct points and rank {MAX_RANK}, '
            f'not {size} points of rank {rank}. Use method="auto".'
        )
    steps, products = float(min(steps, 1e300)), _invariant_products(matrix)
    distinct = len(np.unique(products.leverages()))
    if not forced and (rank <= 3 or distinct > _MOST_DISTINCT_SHARE * size):
        return None
    lattice = functools.cache(lambda: Lattice(matrix.doubled(), work))
    levels = PartitionBacktrack(
        products,
        lambda permutation: lattice().is_symmetry(_doubled(permutation)),
        work,
        min(_BLIND_SHARE * steps, _MOST_SEARCH_STEPS),
        min(steps / 2, _MOST_SEARCH_STEPS),
    ).levels()
    if not forced and (not levels or len(levels[0].generators) == 1):
        return None
    chain = tabulate_chain(levels, products, work)
    reduced, weights = _QuadraticReduced(matrix), Weights(size, rank)
    estimate = estimate_steps(reduced, weights, chain, work, steps)
    return Symmetry(chain, reduced, weights, int(min(estimate, 1e300)), products)


def _doubled(permutation: Array) -> Array:
    """From the points ±v to the points ±v and ±√d·v. A rational map of those is linear over √d."""
    images = (permutation // 2 * 4 + permutation % 2).reshape(-1, 2)
    return np.hstack([images, images + 2]).ravel()


def _invariant_products(matrix: QuadraticMatrix) -> Products:
    rank = matrix.shape[1]
    for attempt in range(_FORM_ATTEMPTS):
        prime = matrix.prime(_FORM_BITS, attempt)
        right = matrix.modulo(prime).astype(np.int64)
        form = nmod_mat((right.T @ right % prime).tolist(), prime)
        if form.rank() == rank:
            inverse = np.array([int(entry) for entry in form.inv().entries()], dtype=np.int64)
            return Products(prime, right @ inverse.reshape(rank, rank) % prime, right)
    return Products(prime, np.zeros_like(right), right)
