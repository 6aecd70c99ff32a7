"""What counting over orbits costs, in steps of about a nanosecond."""

import numpy as np

from vcgrowth._algorithms.linear.symmetry.affinities import has_anchors
from vcgrowth._algorithms.linear.symmetry.jobs import Pushing, Reduced
from vcgrowth._algorithms.linear.symmetry.stabiliser_chain import Chain
from vcgrowth._algorithms.linear.symmetry.weights import Weights
from vcgrowth._base.types import Array
from vcgrowth._kernels.linear.symmetry import MOST_TABULATED_VECTORS, TABLE_PRIMES_BELOW, Flats
from vcgrowth._work import Work

_PILOT_FLATS = 48
_PILOT_SHARE = 0.02
_MOST_PILOT_STEPS = 5e8
_HOPELESS_STEPS = 1e30
_MOST_OVERESTIMATE = 16
# With anchors: the share of covers that are moved, and the points of a plane that start pencils.
# Both were fitted to the times for {0,1}^9, {0,1}^10 and the resonance arrangement.
_ANCHORED_SHARE, _ANCHORED_POINTS = 0.4, 20


class Costs:
    """The steps that one flat takes, by the number of its vectors."""

    def __init__(self, reduced: Reduced, chain: Chain) -> None:
        self._size, self._rank, self._orbits = reduced.size, reduced.rank, chain.orbit_sizes
        self._anchored = has_anchors(reduced.size, reduced.rank)
        primes = reduced.primes(0)
        self._prime_count = len(primes)
        self._pair_steps = 2 if primes[0] < TABLE_PRIMES_BELOW else 25 * len(primes)
        self._product_steps = 1 if self._size <= MOST_TABULATED_VECTORS else 6 + self._rank

    def _contracting(self, rank: int) -> float:
        projecting = (self._rank - rank) * self._rank + 30
        return self._prime_count * (self._size * projecting + rank * self._rank**2)

    def _covers(self, rank: int, points: float) -> float:
        """A flat with more vectors than its rank merges about as many more in each cover."""
        return (self._size - points) * (rank + 1) / (points + 1)

    def pushing(self, rank: int, points: float) -> float:
        scored = points + sum(min(orbit, 2 * points) + 3 for orbit in self._orbits)
        moving = 100 + self._size / 16 + self._product_steps * (points + 2) * scored
        moved = self._covers(rank, points) * (_ANCHORED_SHARE if self._anchored else 1)
        return self._contracting(rank) + moved * moving

    def line_sum(self, points: float) -> float:
        rank = max(self._rank - 3, 0)
        covers = self._covers(rank, points)
        pencils = _ANCHORED_POINTS if self._anchored else covers / 2 + 20
        return self._contracting(rank) + self._pair_steps * covers * pencils


def mean_size(weights: Weights, flats: Array) -> float:
    return float(weights.sizes(flats[:: len(flats) // 256 + 1]).mean())


def estimate_steps(
    reduced: Reduced, weights: Weights, chain: Chain, work: Work, rival_steps: float
) -> float:
    """A pilot's forecast. Where that is near the rival's steps, the first ranks are run in full.

    An orbit of small flats has many representatives, and one of large flats has few. The pilot
    cannot see them merge, so in high rank it errs on the high side, by up to 16 times on cubes.
    """
    allowed = min(_PILOT_SHARE * rival_steps, _MOST_PILOT_STEPS)
    hopeless = min(_MOST_OVERESTIMATE * rival_steps, _HOPELESS_STEPS)
    orbits, each = np.array(_pilot(reduced, weights, chain, work, allowed, hopeless)).T
    flats = weights.empty_flat()
    for rank in range(len(orbits) - 1):
        steps = len(flats) * each[rank]
        if not rival_steps / 2 < orbits @ each < hopeless or (allowed := allowed - steps) < 0:
            break
        job = Pushing(reduced, weights.layout, chain.group, None, flats, rank)
        covers = Flats(weights.layout)
        covers.add(work.local().map(job, [(0, len(flats))], [steps])[0])
        flats = covers.rows()
        orbits[rank + 1 :] *= len(flats) / orbits[rank + 1]
    return float(orbits @ each)


def _pilot(
    reduced: Reduced, weights: Weights, chain: Chain, work: Work, allowed: float, hopeless: float
) -> list[tuple[float, float]]:
    """For each rank, the likely number of orbits and the steps that one takes.

    It follows a few flats up the ranks, and extrapolates from their covers. A cover G of F is
    shared among all the flats that G covers. F takes as its share the chance that `rank` random
    vectors of G all lie in F.
    """
    costs, rng = Costs(reduced, chain), np.random.default_rng(0)
    flats, orbits, growth, steps, spent = weights.empty_flat(), 1.0, 1.0, 0.0, 0.0
    ranks = []
    for rank in range(reduced.rank - 3):
        each = costs.pushing(rank, mean_size(weights, flats))
        ranks.append((orbits, each))
        if (steps := steps + orbits * each) > hopeless:
            return ranks
        if spent + each > 2 * _MOST_PILOT_STEPS:
            orbits *= growth
            continue
        affordable = int(allowed / reduced.rank / (each + 100_000))
        sample = flats[: max(min(affordable, _PILOT_FLATS), 3)]
        spent += each * len(sample)
        job = Pushing(reduced, weights.layout, chain.group, None, sample, rank)
        tasks = [(index, index + 1) for index in range(len(sample))]
        found = work.local().map(job, tasks, [each] * len(tasks))
        shares = np.concatenate(
            [
                _shares(points, weights.sizes(covers), rank)
                for points, covers in zip(weights.sizes(sample), found, strict=True)
            ]
        )
        # A random order that favours large shares, so that the next sample is a fair one.
        order = np.argsort(-np.log(shares) - rng.gumbel(size=len(shares)))
        distinct = Flats(weights.layout)
        distinct.add(np.concatenate(found)[order])
        flats, growth = (
            distinct.rows(),
            max(len(distinct) / orbits, float(shares.sum()) / len(sample)),
        )
        if len(sample) >= orbits:
            growth = len(flats) / orbits
        orbits = max(orbits * growth, 1)
    return [*ranks, (orbits, costs.line_sum(mean_size(weights, flats)))]


def _shares(points: int, cover_points: Array, rank: int) -> Array:
    drawn = np.arange(rank)
    return np.maximum(((points - drawn) / (cover_points[:, None] - drawn)).prod(axis=1), 1e-300)
