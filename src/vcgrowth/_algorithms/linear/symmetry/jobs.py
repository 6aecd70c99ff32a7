"""The two jobs of the count over orbits: carry weight one rank up, and sum the flats of corank 1.

Each holds its data, and a task is a range of its flats.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from flint import fmpz

from vcgrowth._algorithms.linear.symmetry.lattice_basis import minor_bound
from vcgrowth._base.types import Array, Integers
from vcgrowth._exact.primes import nth_prime, residues
from vcgrowth._kernels.control import StopFlag, Undecided
from vcgrowth._kernels.linear import symmetry as orbits

T = TypeVar("T")


class Reduced:
    """Vectors modulo primes whose product exceeds every maximal minor.

    With one such prime, the vectors have exactly the dependences that they have over the rationals.
    Several primes must agree; where they do not, others take their place.
    """

    def __init__(self, vectors: Integers) -> None:
        self.size, self.rank = vectors.shape
        self._vectors, self._bound = vectors, minor_bound(vectors)
        self._first = self._modulo(self.primes(0))

    def primes(self, attempt: int) -> list[int]:
        bits = min(62, 64 - self.rank.bit_length())
        if self._bound.bit_length() < bits:
            return [next(p for p in itertools.count(max(self._bound + 1, 3)) if fmpz(p).is_prime())]
        count = math.ceil(self._bound.bit_length() / (bits - 1))
        return [nth_prime(bits, attempt * count + index) for index in range(count)]

    def _modulo(self, primes: list[int]) -> orbits.Vectors:
        tables = np.stack([residues(self._vectors, prime) for prime in primes])
        return orbits.Vectors(np.array(primes, dtype=np.uint64), tables)

    def decide(self, kernel: Callable[[orbits.Vectors], T]) -> T:
        # Only finitely many primes divide a nonzero minor, so this ends.
        vectors, attempt = self._first, 0
        while True:
            with suppress(Undecided):
                return kernel(vectors)
            attempt += 1
            vectors = self._modulo(self.primes(attempt))


@dataclass(frozen=True)
class Pushing:
    """Flats of one rank give their weight to their covers."""

    reduced: Reduced
    layout: orbits.Layout
    group: orbits.Group
    affinities: Array | None
    flats: Array
    rank: int

    def __call__(self, task: Sequence[int], stop: StopFlag) -> Array:
        flats = self.flats[task[0] : task[1]]
        return self.reduced.decide(
            lambda vectors: orbits.push_to_covers(
                vectors, self.layout, self.group, self.affinities, flats, self.rank, stop
            )
        )


@dataclass(frozen=True)
class LineSum:
    """Flats of corank 3 give their weight to the flats of corank 1, which are not stored."""

    reduced: Reduced
    layout: orbits.Layout
    affinities: Array | None
    flats: Array

    def __call__(self, task: Sequence[int], stop: StopFlag) -> list[int]:
        flats = self.flats[task[0] : task[1]]
        return self.reduced.decide(
            lambda vectors: orbits.sum_lines(vectors, self.layout, self.affinities, flats, stop)
        )
