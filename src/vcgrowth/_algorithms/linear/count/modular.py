"""Residues for the modular kernels, and the retry after an unlucky prime."""

import itertools
from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from vcgrowth._base.types import Array, Integers
from vcgrowth._exact.primes import nth_prime, residues
from vcgrowth._kernels.control import StopFlag, Undecided
from vcgrowth._kernels.linear.count import Residues, make_generic

T = TypeVar("T")


class ModularJob:
    """A job on residues. Only finitely many primes divide a minor, so the retries end."""

    # The size of the main prime.
    bits = 62

    def __init__(self, vectors: Integers) -> None:
        self.vectors = vectors
        self._lock = Lock()
        self._attempt = 0
        self._residues: Residues | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_lock": None, "_residues": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=Lock())

    def check_primes(self) -> list[int]:
        raise NotImplementedError

    def prime(self, index: int) -> int:
        return nth_prime(self.bits, index)

    def modulo(self, prime: int) -> Array:
        return residues(self.vectors, prime)

    def main_rows(self, prime: int, rng: np.random.Generator, stop: StopFlag) -> Array:
        """The vectors modulo the main prime, as the kernel wants them."""
        rows = self.modulo(prime)
        rank = rows.shape[1]
        make_generic(rows, rng.integers(prime, size=(rank, rank), dtype=np.uint64), prime, stop)
        return rows

    def run(self, kernel: Callable[[Residues], T], stop: StopFlag) -> T:
        while True:
            with self._lock:
                prepared = self._residues = self._residues or self._prepare(stop)
            try:
                return kernel(prepared)
            except Undecided:
                with self._lock:
                    if self._residues is prepared:
                        self._attempt, self._residues = self._attempt + 1, None

    def _prepare(self, stop: StopFlag) -> Residues:
        # Growing strides soon leave behind an input made of multiples of many of these primes.
        prime = self.prime(self._attempt**2)
        rows = self.main_rows(prime, np.random.default_rng(self._attempt), stop)
        primes = self.check_primes()
        size, rank = self.vectors.shape
        check_rows = np.empty((size, len(primes), rank), dtype=np.uint64)
        for index, check_prime in enumerate(primes):
            stop.check()
            check_rows[:, index] = self.modulo(check_prime)
        return Residues(rows, prime, check_rows, np.array(primes, dtype=np.uint64))


def primes_exceeding(
    bits: int, not_dividing: int = 1, nth: Callable[[int, int], int] = nth_prime
) -> list[int]:
    """Primes between 2^61 and 2^62 whose product is at least 2^bits."""
    primes = (nth(62, index) for index in itertools.count())
    usable = (prime for prime in primes if not_dividing % prime)
    return list(itertools.islice(usable, max(0, -(-bits // 61))))
