"""Karp and Luby's estimator for a union of families.

The largest part is counted or estimated by itself. A labelling of the others is drawn uniformly
from their lists, and is a hit if no earlier part has it. A part that is too large to list adds
only to the upper limit.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vcgrowth._base.limits import TooLargeError
from vcgrowth._base.types import Array, Indices, Packed
from vcgrowth._base.unbiased import ZERO_BITS, Estimates, bits_at_most
from vcgrowth._families.generic import stochastic_enumeration
from vcgrowth._points.labels import unpack
from vcgrowth._work import Work
from vcgrowth._work.seeds import generator_for

if TYPE_CHECKING:
    from vcgrowth._families.protocol.trace import Trace

_COUNTING_STEPS = 10**10
_MOST_LISTED_BYTES = 4 * 10**9
# Listed parts that are together this small beside the largest are not worth their decisions.
_NEGLIGIBLE_BITS = 20


class _Part(NamedTuple):
    trace: Trace
    bound: int
    counted: bool

    def estimates(self, samples: int, seed: int, work: Work) -> Estimates:
        if self.counted:
            return Estimates.known(math.log2(self.bound) if self.bound else ZERO_BITS, samples)
        if self.trace.family._abilities.estimates:
            return self.trace.sample_counts(samples, seed, work)
        trace, rng = self.trace.distinct(), generator_for(seed, 1, 2)
        runs = (stochastic_enumeration.run(trace, 1, rng, work.local()) for _ in range(samples))
        bits = np.array([ZERO_BITS if run is None else run for run in runs], dtype=float)
        return Estimates(bits, np.full(samples, float(len(trace))))

    def sample_steps(self) -> float:
        if self.trace.family._abilities.estimates:
            return self.trace.sample_steps()
        return stochastic_enumeration.steps(self.trace.distinct())

    def upper_limit(self, samples: int, tail: float, seed: int, work: Work) -> float:
        if self.counted or not self.trace.family._abilities.estimates:
            return bits_at_most(max(self.bound, 1))
        return self.trace.upper_limit(self.estimates(samples, seed, work), tail, seed, work)


def _sized(trace: Trace, work: Work) -> _Part:
    with suppress(TooLargeError):
        return _Part(trace, trace.count(work.capped(_COUNTING_STEPS)), True)
    return _Part(trace, trace.count_bound(work), False)


class UnionSampler:
    def __init__(self, traces: Sequence[Trace], work: Work) -> None:
        parts = sorted((_sized(trace, work) for trace in traces), key=lambda part: -part.bound)
        self.bound = sum(part.bound for part in parts)
        self._largest, self._listed, self._others = parts[0], list[_Part](), list[_Part]()
        for part in parts[1:]:
            listable = part.counted and part.bound * len(part.trace) <= 8 * _MOST_LISTED_BYTES
            matters = part.bound > self._largest.bound >> _NEGLIGIBLE_BITS
            (self._listed if listable and matters else self._others).append(part)
        self._total = sum(part.bound for part in self._listed)
        self._additions: dict[tuple[int, int], Estimates] = {}

    def sample_steps(self) -> float:
        sampled = [part for part in (self._largest, *self._others) if not part.counted]
        asked = [self._largest, *self._listed][:-1]
        steps = sum(part.sample_steps() for part in sampled)
        return steps + sum(part.trace.decision_steps() for part in asked)

    def sample_counts(self, samples: int, seed: int, work: Work) -> Estimates:
        work.require(samples * self.sample_steps(), f"Taking {samples} samples", "Lower samples.")
        largest = self._largest.estimates(samples, seed, work)
        return largest.plus(self._added(samples, seed, work)) if self._listed else largest

    def upper_limit(self, samples: int, tail: float, seed: int, work: Work) -> float:
        """The sum of limits for the largest part, for what the lists add, and for the others."""
        parts = [self._largest, *self._others]
        tail /= max(sum(not part.counted for part in parts) + bool(self._listed), 1)
        works = [work, *(work.local() for _ in self._others)]
        limits = [p.upper_limit(samples, tail, seed, w) for p, w in zip(parts, works, strict=True)]
        if self._listed:
            added = self._added(samples, seed, work)
            limits.append(added.upper_limit(tail, bits_at_most(self._total)))
        return limits[0] if len(limits) == 1 else float(np.logaddexp2.reduce(limits)) + 1e-9

    def _added(self, samples: int, seed: int, work: Work) -> Estimates:
        """Estimates of the labellings that the listed parts add to the largest."""
        if (samples, seed) not in self._additions:
            hits = self._hits(generator_for(seed, 1, 1).integers(self._total, size=samples), work)
            most = np.full(samples, math.log2(self._total))
            self._additions[samples, seed] = Estimates(np.where(hits, most, ZERO_BITS), most)
        return self._additions[samples, seed]

    def _hits(self, places: Indices, work: Work) -> Array:
        hits, work = np.zeros(len(places), dtype=bool), work.local()
        earlier, start = [self._largest.trace], 0
        for trace, count, _ in self._listed:
            drawn = np.flatnonzero((start <= places) & (places < start + count))
            wanted, which = np.unique(places[drawn] - start, return_inverse=True)
            rows = (unpack(row, len(trace)) for row in _rows_at(trace, wanted, work))
            new = [not any(other.realises(labels, work) for other in earlier) for labels in rows]
            hits[drawn] = np.array(new, dtype=bool)[which]
            earlier.append(trace)
            start += count
        return hits


def _rows_at(trace: Trace, places: Indices, work: Work) -> list[Packed]:
    rows, start = list[Packed](), 0
    for chunk in trace.iter_packed(work) if len(places) else ():
        rows.extend(chunk[places[len(rows) : np.searchsorted(places, start + len(chunk))] - start])
        start += len(chunk)
    return rows
