"""Rational weights as residues, from which the Chinese remainder theorem recovers the count.

A weight takes one word for each prime.
"""

import math
from collections.abc import Sequence

import numpy as np

from vcgrowth._base.arrays import row_blocks
from vcgrowth._base.combinatorics import cover_count
from vcgrowth._base.types import Array
from vcgrowth._exact.primes import chinese_remainder, nth_prime
from vcgrowth._kernels.linear.symmetry import Layout


class Weights:
    """The rows of weighted flats. Denominators are sizes of flats, so no prime divides one."""

    def __init__(self, size: int, rank: int) -> None:
        self.primes = [nth_prime(62, 0)]
        while math.prod(self.primes) <= cover_count(size, rank) // 2:
            self.primes.append(nth_prime(62, len(self.primes)))
        self.words = -(-size // 64)
        reciprocals = [
            [2**128 * pow(max(points, 1), -1, prime) % prime for prime in self.primes]
            for points in range(size + 1)
        ]
        self.layout = Layout(
            self.words, np.array(self.primes, np.uint64), np.array(reciprocals, np.uint64)
        )

    def empty_flat(self) -> Array:
        return np.array([[0] * self.words + [1] * len(self.primes)], dtype=np.uint64)

    def sizes(self, rows: Array) -> Array:
        """How many vectors each flat has."""
        members = np.ascontiguousarray(rows[:, : self.words]).view(np.uint8)
        return np.unpackbits(members, axis=1).sum(axis=1, dtype=np.int64)

    def total(self, rows: Array) -> list[int]:
        """The residues of the sum of the weights, unreduced."""
        sums = np.zeros((2, len(self.primes)), dtype=np.uint64)
        for block in row_blocks(len(rows), len(self.primes)):
            sums += np.sum(np.divmod(rows[block, self.words :], np.uint64(2**31)), axis=1)
        return [2**31 * high + low for high, low in sums.T.tolist()]

    def integer(self, terms: Sequence[Sequence[int]]) -> int:
        """The sum of the terms, which must be a whole number no larger than half the count."""
        shares = (share for term in terms for share in zip(self.primes, term, strict=True))
        return chinese_remainder(shares)
