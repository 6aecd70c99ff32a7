"""The invariant form v_i·Q⁻¹·v_j, with Q = Σ v·vᵀ, which every symmetry keeps, modulo a prime.

Its values only guide the search, so an unlucky prime costs time and nothing else. It takes O(n·r²)
steps, and O(n·r) memory as two factors.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from flint import nmod_mat

from vcgrowth._base.types import Array, Integers
from vcgrowth._exact.primes import nth_prime

# Sums of up to 2^15 products of two residues stay below 2^63.
_PRIME_BITS = 24
_ATTEMPTS = 8


class Products(NamedTuple):
    """The product of vectors i and j is left[i]·right[j] modulo the prime."""

    prime: int
    left: Array
    right: Array

    def with_point(self, point: int) -> Array:
        """By point: 2i stands for vector i, and 2i + 1 for its negative."""
        row = self.left @ (-self.right[point // 2] if point % 2 else self.right[point // 2])
        return (np.column_stack([row, -row]).ravel() % self.prime).astype(np.uint64)

    def leverages(self) -> Array:
        return (np.einsum("ij,ij->i", self.left, self.right) % self.prime).astype(np.uint64)


def invariant_products(vectors: Integers) -> Products:
    """The products of vectors of full rank."""
    return products_modulo(nth_prime, lambda prime: vectors % prime)


def products_modulo(
    prime_of: Callable[[int, int], int], modulo: Callable[[int], Array]
) -> Products:
    """From a supply of primes, as `nth_prime` is. Zeros, if Q is singular modulo each one tried."""
    for attempt in range(_ATTEMPTS):
        prime = prime_of(_PRIME_BITS, attempt)
        right = np.ascontiguousarray(modulo(prime), dtype=np.int64)
        rank, form = right.shape[1], nmod_mat((right.T @ right % prime).tolist(), prime)
        if form.rank() == rank:
            inverse = np.array([int(entry) for entry in form.inv().entries()], dtype=np.int64)
            return Products(prime, right @ inverse.reshape(rank, rank) % prime, right)
    return Products(prime, np.zeros_like(right), right)
