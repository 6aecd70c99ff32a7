"""Local search for a set of points with many dichotomies."""

import numpy as np
from numpy.random import Generator

from vcgrowth._base.types import Indices
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._measures.sampling.subsets import count_subsets, random_subsets
from vcgrowth._work import Work

_MOST_CHAINS = 8
_MOST_PROPOSALS = 32


def climb(
    trace: Trace, start: Indices, goal: int, trials: int, rng: Generator, work: Work
) -> tuple[int, Indices]:
    """The best (Δ, rows) in about `trials` sets of as many points as `start`, or one with `goal`.

    One chain begins at `start` and the others at random. In a step, each chain tries several
    exchanges of one point and takes the best, even a worse one, which lets it leave a local peak.
    """
    size = len(start)
    proposals = int(np.clip(trials // (4 * size), 1, _MOST_PROPOSALS))
    chains = int(np.clip(trials // (proposals * 16 * size), 1, _MOST_CHAINS))
    sets = np.vstack([start, random_subsets(rng, len(trace), size, chains - 1)])
    counts = count_subsets(trace, sets, work)
    best, best_rows = max(counts), sets[counts.index(max(counts))].copy()
    for _ in range((trials - chains) // (chains * proposals)):
        if best >= goal:
            break
        neighbours = _exchanges(np.repeat(sets, proposals, axis=0), len(trace), rng)
        scores = count_subsets(trace, neighbours, work)
        for chain in range(chains):
            own = range(chain * proposals, (chain + 1) * proposals)
            chosen = max(own, key=scores.__getitem__)
            if scores[chosen] >= counts[chain] or proposals == _MOST_PROPOSALS:
                sets[chain], counts[chain] = neighbours[chosen], scores[chosen]
            if scores[chosen] > best:
                best, best_rows = scores[chosen], neighbours[chosen]
    return best, best_rows


def _exchanges(sets: Indices, population: int, rng: Generator) -> Indices:
    """Each set with one member exchanged for a uniformly drawn outsider."""
    total, size = sets.shape
    sets = np.sort(sets, axis=1)
    outsiders = rng.integers(population - size, size=total)
    # The j-th member has (its value - j) outsiders below it.
    outsiders += (sets - np.arange(size) <= outsiders[:, None]).sum(axis=1)
    sets[np.arange(total), rng.integers(size, size=total)] = outsiders
    return sets


def extended(rows: Indices, size: int, population: int, rng: Generator) -> Indices:
    """These rows, and random others until there are `size`."""
    drawn = rng.choice(population, size, replace=False)
    return np.concatenate([rows, drawn[~np.isin(drawn, rows)]])[:size]
