"""Matrices over Z[√d], and their images modulo the primes in which d is a square.

If s² = d modulo p, then a + b·√d ↦ a + b·s keeps sums and products, and p divides the norm
a² − d·b² of every number that it sends to 0. Only 0 has the norm 0.
"""

import functools
import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpz

from vcgrowth._base.arrays import narrowed
from vcgrowth._base.types import Array, Integers
from vcgrowth._exact.primes import minor_bits, nth_prime, residues


@dataclass(frozen=True, eq=False)
class QuadraticMatrix:
    """rational + radical·√radicand. The radicand is positive, and not a square."""

    rational: Integers
    radical: Integers
    radicand: int

    @property
    def shape(self) -> tuple[int, ...]:
        return self.rational.shape

    def __len__(self) -> int:
        return len(self.rational)

    def __getitem__(self, index: Any) -> "QuadraticMatrix":
        return QuadraticMatrix(self.rational[index], self.radical[index], self.radicand)

    def side_by_side(self) -> Integers:
        return np.hstack([self.rational, self.radical])

    def doubled(self) -> Integers:
        """Rows 2i and 2i + 1 are v_i and √d·v_i over the rationals, which doubles every rank."""
        times_root = np.hstack([self.radical.astype(object) * self.radicand, self.rational])
        return narrowed(np.hstack([self.side_by_side(), times_root]).reshape(2 * len(self), -1))

    def prime(self, bits: int, index: int) -> int:
        """Like `nth_prime`, among those that `modulo` takes."""
        return nth_prime(bits, split_index(self.radicand, bits, index))

    def modulo(self, prime: int) -> Array:
        root = int(fmpz(self.radicand % prime).sqrtmod(prime))
        # The lesser root, so that every worker and every run sees the same image.
        root = min(root, prime - root)
        return residues(self.radical.astype(object) * root + self.rational, prime)

    def norm_bits(self) -> int:
        """The norm of every minor is below 2^bits in size.

        It is the product of the minor and its conjugate. Hadamard's inequality bounds both, since
        an entry and its conjugate are at most |a| + |b|·√d in size.
        """
        squares = self.radical.astype(object) ** 2 * self.radicand
        roots = np.frompyfunc(math.isqrt, 1, 1)(squares) + (squares != 0)
        return 2 * minor_bits(np.abs(self.rational) + roots)


def splits(radicand: int, prime: int) -> bool:
    """Whether the radicand is a nonzero square modulo this odd prime, by Euler's criterion."""
    return pow(radicand, prime // 2, prime) == 1


def split_index(radicand: int, bits: int, index: int) -> int:
    """What to give `nth_prime` for the index-th of its primes that split. About half do."""
    return _split_indices(radicand, bits, 1 << index.bit_length())[index]


@functools.lru_cache(maxsize=256)
def _split_indices(radicand: int, bits: int, count: int) -> tuple[int, ...]:
    usable = (index for index in itertools.count() if splits(radicand, nth_prime(bits, index)))
    return tuple(itertools.islice(usable, count))
