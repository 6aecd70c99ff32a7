"""A search for a largest shattered set that needs nothing from a family but its counts."""

from contextlib import suppress

import numpy as np

from vcgrowth._algorithms.finite.shattering import largest_shattered
from vcgrowth._base.limits import TooLargeError
from vcgrowth._base.types import Indices, Labels
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._kernels.control import Stopped
from vcgrowth._measures.growth_function.search import GrowthSearch, default_trials, opening
from vcgrowth._measures.sampling.subsets import count_subsets, quick_count, subset_total
from vcgrowth._points.labels import unpack
from vcgrowth._work import Work
from vcgrowth._work.unfinished import Unfinished

_LISTING_STEPS = 2 * 10**10
_MOST_LISTED_LABELS = 2**26
_BATCH = 512

# Where the search can prove no upper bound, it is exhaustive only up to this many points.
_FEW_POINTS = 24


class ShatterSearch:
    """The best set and the bound so far, which stay valid whenever the search is cut short.

    `upper` bounds the shattered subsets of these distinct points, as far as the family can tell.
    """

    def __init__(self, trace: Trace, upper: int, seed: int, work: Work) -> None:
        self.rows: Indices = np.empty(0, dtype=np.intp)
        self.upper = upper
        self._trace, self._seed, self._work = trace, seed, work

    @property
    def settled(self) -> bool:
        return len(self.rows) >= self.upper

    def run(self, prove: bool) -> None:
        """Raise the lower bound; and if `prove`, go on until the upper bound meets it."""
        try:
            if self._trace.family._abilities.finds_dimension:
                rows = self._trace.largest_shattered(self._work)
                self._record(rows, len(rows))
                return
            self._record(self._trace.some_shattered(self._work), self.upper)
            # If rules may abstain, a subset can have labellings that the whole set lacks.
            by_whole = prove and not self._trace.family._abilities.abstains
            if by_whole:
                # A slow family's count may use up a time limit, so find a first witness before it.
                self._climb(1)
                self._bound_by_count()
            self._climb(self.upper)
            if by_whole and not self.settled and (listed := self._list()) is not None:
                rows = largest_shattered(listed, self._work)
                self._record(rows, len(rows))
            if not self.settled and (prove or len(self._trace) <= _FEW_POINTS):
                self._descend(self.rows[:0], np.arange(len(self._trace)))
                self.upper = len(self.rows)
        except Unfinished as reached:
            self._record(reached.rows, reached.upper)

    def try_prefixes(self, rows: Indices) -> None:
        """Raise the lower bound along rows that seem shattered, until a labelling fails."""
        for size in range(len(self.rows) + 1, len(rows) + 1):
            if self._trace.take(rows[:size]).missing(self._work) is not None:
                return
            self.rows = rows[:size]

    def _record(self, rows: Indices, upper: int) -> None:
        self.rows = max(self.rows, np.asarray(rows, dtype=np.intp), key=len)
        self.upper = min(self.upper, max(upper, len(self.rows)))

    def _bound_by_count(self) -> None:
        """A shattered set of d points shows 2^d dichotomies of the whole."""
        if whole := quick_count(self._trace, self._work):
            everything = whole == 1 << len(self._trace)
            self._record(np.arange(len(self._trace) * everything), whole.bit_length() - 1)

    def _climb(self, most: int) -> None:
        """Search locally for 2^l dichotomies at one size after another, until that fails."""
        trace, work = self._trace, self._work
        while not self.settled and len(self.rows) < most:
            size = len(self.rows) + 1
            first, steps = opening(trace, self.rows, size, self._seed, work)
            search = GrowthSearch(trace, size, 1 << size, steps, work.budget, self._seed)
            trials = default_trials(len(trace), size, steps, work)
            if trials >= subset_total(len(trace), size) > _BATCH:
                # The descent rules out a size with fewer counts than a scan of all sets.
                trials = _BATCH
            best = search.run(first, self.rows, trials, work)
            if best.dichotomies < 1 << size:
                self.upper = size - 1 if best.exhaustive else self.upper
                return
            self.rows = best.rows

    def _list(self) -> Labels | None:
        """All the dichotomies, if they are few and take at most half of the time that is left."""
        seconds = self._work.seconds_left() / 2
        work = self._work.capped(_LISTING_STEPS).within(seconds)
        chunks, labels = [], 0
        with suppress(Stopped, TooLargeError):
            for chunk in self._trace.iter_packed(work):
                chunks.append(chunk)
                labels += len(chunk) * len(self._trace)
                if labels > _MOST_LISTED_LABELS:
                    return None
            return unpack(np.concatenate(chunks), len(self._trace))
        return None

    def _descend(self, chosen: Indices, candidates: Indices) -> None:
        """Visit the shattered sets that add candidates to `chosen` and might beat the best.

        A subset of a shattered set is shattered, so a candidate that fails here fails below too.
        """
        candidates = self._extensions(chosen, candidates)
        if len(candidates) and len(chosen) >= len(self.rows):
            self.rows = np.append(chosen, candidates[0])
        for index, row in enumerate(candidates[:-1]):
            if self.settled or len(chosen) + len(candidates) - index <= len(self.rows):
                return
            self._descend(np.append(chosen, row), candidates[index + 1 :])

    def _extensions(self, chosen: Indices, candidates: Indices) -> Indices:
        kept = []
        for start in range(0, len(candidates), _BATCH):
            batch = candidates[start : start + _BATCH]
            subsets = np.column_stack([np.tile(chosen, (len(batch), 1)), batch])
            counts = count_subsets(self._trace, subsets, self._work)
            kept.append(batch[[count == 2 << len(chosen) for count in counts]])
        return np.concatenate(kept)
