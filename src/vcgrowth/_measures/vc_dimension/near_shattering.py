"""Sets that seem shattered, for a family whose only proof of that takes all 2^l fits.

The set grows by points that are far from its others, while some hard and some random labellings
fit. Fresh random labellings then test it. docs/algorithms/curves.md has the details.
"""

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from vcgrowth._base.limits import TooLargeError
from vcgrowth._base.types import Array, Indices, Labels
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._kernels.control import Stopped
from vcgrowth._work import Work
from vcgrowth._work.seeds import generator_for

# A set passes for nearly shattered only if, at this confidence, this share of labellings fits.
SHARE, CONFIDENCE = 0.99, 0.95
# Up to this size, all the labellings are fewer than that test takes.
SMALL_SET = 8

_MOST_POINTS, _MOST_CANDIDATES, _MOST_CELLS = 256, 1024, 2**20
# The points to try in one place before the set stops growing.
_ATTEMPTS = 12
_RANDOM_PROBES, _HARD_DIRECTIONS = 8, 3
_FLAT = 1e-9


class NearShatterSearch:
    """`grown` holds rows of distinct points, of which every prefix passed the quick probes."""

    def __init__(self, trace: Trace, upper: int, seed: int) -> None:
        self._trace, self._rng = trace, generator_for(seed, 0, 0, 0)
        most = min(_MOST_CANDIDATES, max(_MOST_CELLS // max(trace.points.dim, 1), _MOST_POINTS))
        self._rows = self._rng.permutation(len(trace))[:most]
        self._places = _standardised(trace.take(self._rows).points.values)
        self._most = min(upper, _MOST_POINTS, len(self._rows))
        self._chosen: list[int] = []

    @property
    def grown(self) -> Indices:
        return self._rows[self._chosen]

    def run(self, work: Work) -> Indices | None:
        """The rows of a nearly shattered set of more than a few points, if one is found in time."""
        with suppress(Stopped, TooLargeError):
            self._grow(work.within(work.seconds_left() / 3))
        with suppress(Stopped, TooLargeError):
            return self._confirmed(work)
        return None

    def _grow(self, work: Work) -> None:
        while len(self._chosen) < self._most:
            sets = ([*self._chosen, new] for new in self._candidates())
            if (passed := next((each for each in sets if self._passes(each, work)), None)) is None:
                return
            self._chosen = passed

    def _candidates(self) -> list[int]:
        """The points farthest from the set's affine hull, or from its points; then random ones."""
        places, chosen = self._places, self._places[self._chosen]
        distances = np.linalg.norm(places, axis=1)
        if len(chosen):
            basis = np.linalg.qr((chosen[1:] - chosen[0]).T)[0]
            offsets = places - chosen[0]
            distances = np.linalg.norm(offsets - offsets @ basis @ basis.T, axis=1)
            if distances.max() < _FLAT:
                squares = (chosen**2).sum(axis=1) - 2 * places @ chosen.T
                distances = squares.min(axis=1) + (places**2).sum(axis=1)
        ranked = np.argsort(-distances, kind="stable")
        ranked, half = ranked[~np.isin(ranked, self._chosen)], _ATTEMPTS // 2
        return [*ranked[:half].tolist(), *self._rng.permutation(ranked[half:])[:half].tolist()]

    def _passes(self, chosen: list[int], work: Work) -> bool:
        subset = self._trace.take(self._rows[chosen])
        probes = itertools.chain(
            _hard_labellings(self._places[chosen]), self._random(len(chosen), _RANDOM_PROBES)
        )
        different = {labels.tobytes(): labels for labels in probes}.values()
        return all(_fits(subset, labels, work) for labels in different)

    def _random(self, size: int, trials: int) -> Iterator[Labels]:
        return (self._rng.random(size) < 0.5 for _ in range(trials))

    def _confirmed(self, work: Work) -> Indices | None:
        size, attempt = len(self._chosen), 1
        while size > SMALL_SET:
            # The risks of all attempts sum to 1 − CONFIDENCE.
            trials = math.ceil(math.log((1 - CONFIDENCE) / (attempt * (attempt + 1)), SHARE))
            subset = self._trace.take(self.grown[:size])
            if all(_fits(subset, labels, work) for labels in self._random(size, trials)):
                return self.grown[:size]
            size, attempt = size - max(size // 16, 1), attempt + 1
        return None


def _fits(trace: Trace, labels: Labels, work: Work) -> bool:
    work.check()
    return trace.realises(labels, work)


def _hard_labellings(places: Array) -> Iterator[Labels]:
    """Random labellings miss the rare ones that fail first, so try those that are likeliest to.

    They are the signs of the combinations in which the points come nearest to cancelling, which are
    Radon partitions if they do cancel; and the newest or the most central point against the rest.
    """
    size, centred = len(places), places - places.mean(axis=0)
    # The constant combination always cancels. Adding it to the Gram matrix puts it last.
    gram = centred @ centred.T
    weakest = np.linalg.eigh(gram + np.trace(gram) + 1)[1].T[:_HARD_DIRECTIONS]
    alone = (np.arange(size) == row for row in (size - 1, np.argmin(np.diag(gram))))
    for labels in itertools.chain(weakest > 0, alone):
        yield from (labels, ~labels)


def _standardised(values: Array) -> Array:
    """Floats only propose points and labellings here, so they may be rough."""
    largest = np.finfo(np.float64).max
    if values.dtype.hasobject:
        values = np.clip(values, -int(largest), int(largest))
    places = values.astype(np.float64)
    places /= np.maximum(np.abs(places).max(axis=0, initial=0), 1 / largest)
    places -= places.mean(axis=0)
    return places / np.maximum(places.std(axis=0), _FLAT)
