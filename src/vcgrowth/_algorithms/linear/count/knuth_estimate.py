"""Knuth's estimator of a tree's size, on the tree of deletion and restriction.

The product of the inverse probabilities along a random path is an unbiased estimate of the number
of chambers. A path takes O(n·r²) steps for n vectors of rank r.
"""

from collections.abc import Sequence

import numpy as np

from vcgrowth._algorithms.linear.count.modular import ModularJob, primes_exceeding
from vcgrowth._base.types import Array, Indices, Integers
from vcgrowth._exact.primes import minor_bits, residues
from vcgrowth._kernels.control import StopFlag
from vcgrowth._kernels.exact.echelon import eliminate
from vcgrowth._kernels.linear.count import make_generic, sample_paths
from vcgrowth._work import Work
from vcgrowth._work.seeds import generator_for

_TASK_STEPS = 10**8
_MOST_PATHS_PER_TASK = 1024


class _Paths(ModularJob):
    def __init__(self, vectors: Integers, seed: int) -> None:
        super().__init__(vectors)
        self._seed = seed
        self._guesses = _cover_bits(*vectors.shape)

    def check_primes(self) -> list[int]:
        return primes_exceeding(minor_bits(self.vectors))

    def main_rows(self, prime: int, rng: np.random.Generator, stop: StopFlag) -> Array:
        size, rank = self.vectors.shape
        tableau = residues(self.vectors.T, prime)
        pivots = eliminate(tableau, prime, stop)
        pivots = pivots[pivots >= 0]
        rows = np.zeros((size, rank + 2), dtype=np.uint64)
        rows[:, : len(pivots)] = tableau[pivots].T
        make_generic(rows, rng.integers(prime, size=(2, rank + 2), dtype=np.uint64), prime, stop)
        return np.roll(rows, 2, axis=1)

    def __call__(self, task: Sequence[int], stop: StopFlag) -> list[float]:
        first, paths = task
        uniforms = generator_for(self._seed, first).random((paths, self.vectors.shape[1]))
        return self.run(
            lambda rows: sample_paths(rows, self._guesses, uniforms, stop), stop
        ).tolist()


def _cover_bits(sizes: int, ranks: int) -> Array:
    """log₂ of half of Cover's count, by rank and size."""
    table = np.zeros((ranks, sizes))
    for rank in range(2, ranks):
        table[rank, 1:] = np.logaddexp2.accumulate(table[rank - 1, :-1])
    return table


def path_steps(size: int, rank: int) -> int:
    return size * rank * (rank + 12)


def sample_chambers(
    vectors: Integers, samples: int, seed: int, work: Work, stage: str | None = None
) -> Array:
    """log₂ of independent unbiased estimates, for vectors of full rank."""
    steps = path_steps(*vectors.shape)
    batch = min(max(_TASK_STEPS // steps, 1), _MOST_PATHS_PER_TASK)
    tasks = [[first, min(batch, samples - first)] for first in range(0, samples, batch)]
    job = _Paths(vectors[_rare_directions_last(vectors)], seed)
    shares = [paths * steps for _, paths in tasks]
    return np.concatenate(work.map(job, tasks, shares, "Sampling", stage))


def _rare_directions_last(vectors: Integers) -> Indices:
    """An order of the rows that keeps the rank of its prefixes low.

    A child's size is guessed from its rank, and a few rows with a rare nonzero column raise the
    rank far more than the count. So peel them off, the rarest column first.
    """
    unusual = np.column_stack([_differs_from_mode(column) for column in vectors.T])
    remaining = np.ones(len(vectors), dtype=bool)
    counts = unusual.sum(axis=0)
    peeled = []
    while counts.any():
        rows = np.flatnonzero(remaining & unusual[:, np.where(counts, counts, np.inf).argmin()])
        remaining[rows] = False
        counts -= unusual[rows].sum(axis=0)
        peeled.append(rows)
    return np.concatenate([np.flatnonzero(remaining), *reversed(peeled)])


def _differs_from_mode(column: Array) -> Array:
    values, counts = np.unique(column, return_counts=True)
    return column != values[counts.argmax()]
