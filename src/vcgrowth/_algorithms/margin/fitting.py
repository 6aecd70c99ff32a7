"""The labelling with a margin that has the least penalty, by iterative deepening.

For k errors in R^r, the branch and bound visits about r^k nodes, and never more than a count does.
"""

import math

import numpy as np

from vcgrowth._algorithms.margin.search import MarginSearch
from vcgrowth._base.types import Array, Labels
from vcgrowth._work import Work
from vcgrowth._work.meter import Metered

# The share of the budget for one round of deepening.
_ROUND_SHARE = 1 / 16
_LEAST_STEPS = 10**6


class Fitting:
    """`best` is the cheapest labelling seen. A point costs |gain| unless it gets that sign."""

    def __init__(self, search: MarginSearch, gains: Array, work: Work) -> None:
        self._search, self._gains, self._work = search, gains, work
        self._left = math.inf if work.budget is None else max(work.budget, _LEAST_STEPS)
        self._round = _ROUND_SHARE * self._left
        self.best: Labels | None = None
        self.cost = int(np.abs(gains).sum()) + 1
        if search.geometry.bias:
            self._offer(np.repeat([[False], [True]], len(gains), axis=1))

    def _offer(self, labellings: Labels) -> None:
        for labels in labellings:
            if (cost := int(np.abs(self._gains)[labels != (self._gains > 0)].sum())) < self.cost:
                self.best, self.cost = labels, cost

    def approach(self, labels: Labels) -> None:
        """Look near a labelling that some plane gives, where no outlier misleads the search."""
        before, limit, gains = self.cost, 2, np.where(labels, 1, -1)
        most = min(before, 2 * len(labels))
        while limit < most and before == self.cost and self._run(gains, limit, self._round):
            limit *= 2

    def prove(self) -> bool:
        """Whether the search ran to its end."""
        limit = 2 * int(min(np.abs(self._gains[self._gains != 0]), default=1))
        while limit < self.cost and self._run(self._gains, limit, self._round):
            if self.cost <= limit:
                return True
            limit *= 2
        return self._run(self._gains, self.cost, self._left)

    def _run(self, gains: Array, limit: int, steps: float) -> bool:
        gains = np.ascontiguousarray(gains, dtype=np.int64)
        job = Metered(
            lambda _, stop: self._search.solver(stop).cheapest(gains, limit, self._offer),
            min(steps, self._left),
        )
        bill = self._work.unmetered().call(lambda stop: job(None, stop))
        self._left -= bill.steps
        return bill.finished
