"""The tree whose errors weigh least: greedy trees first, then branch and bound from each column.

csrc/orders/trees/fit.h has the search. Its cost depends on the labels, so it is metered.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from vcgrowth._algorithms.orders.fitting import long_shot_budget, until_deadline
from vcgrowth._algorithms.orders.trees.deciding import GREEDY_STEPS_PER_CELL
from vcgrowth._algorithms.orders.trees.ranked import LEAF, Branches, Ranked, billed
from vcgrowth._base.limits import TooLargeError
from vcgrowth._base.types import Array, Labels
from vcgrowth._kernels.control import StopFlag
from vcgrowth._kernels.orders import trees
from vcgrowth._points import Points
from vcgrowth._work import Work
from vcgrowth._work.parts import between, one_bar

_MOST_WEIGHT = 2**62
_LEAST_STEPS = 3 * 10**7
# Even where the bounds work well, the search tries about this many cuts of a column.
_CUTS_TRIED = 4


class Fitted(NamedTuple):
    """A tree in the rows and columns of the points, and whether it is proved to be the best."""

    tree: Branches
    proved: bool


def best_tree(
    points: Points, labels: Labels, depth: int, work: Work, weights: Array | None = None
) -> Fitted:
    """`weights` are non-negative 64-bit integers, one a row, and by default all 1."""
    first, place = points.distinct
    if weights is not None and sum(weights.tolist()) >= _MOST_WEIGHT:
        raise TooLargeError("the weights of a tree's fit must sum to less than 2^62")
    each = np.int64(1) if weights is None else weights.astype(np.int64)
    # Equal points share a label, so only the margin between their votes is at stake.
    gains = np.zeros(len(first), dtype=np.int64)
    np.add.at(gains, place, np.where(labels, each, -each))
    rows, gains = first[gains != 0], gains[gains != 0]
    search = _Search(gains, work)
    if not search.cost:
        return Fitted(search.tree, True)
    with until_deadline(work):
        search.run(Ranked(points.values[rows], depth, work))
    tree = [
        [column, lower, upper]
        if column == LEAF
        else [int(search.points.columns[column]), int(rows[lower]), int(rows[upper])]
        for column, lower, upper in search.tree
    ]
    return Fitted(tree, search.proved or not search.cost)


class _Search:
    """The best tree so far, which stays valid whenever the search is cut short."""

    points: Ranked

    def __init__(self, gains: Array, work: Work) -> None:
        self._gains, self._work = gains, work.unmetered()
        self._left = math.inf if work.budget is None else min(max(work.budget, _LEAST_STEPS), 1e300)
        costs = int(gains[gains > 0].sum()), -int(gains[gains < 0].sum())
        self.cost, self.tree = min(costs), [[LEAF, int(costs[1] < costs[0]), 0]]
        self.proved = False

    def _offer(self, cost: int, tree: Branches) -> None:
        if cost < self.cost:
            self.cost, self.tree = cost, tree

    def _try(self, kernel: Any, *arguments: Any, share: float, steps: float) -> Any:
        """The kernel's result, or None if it needs more than this share of the steps left."""
        job = partial(kernel, self.points.arrays, self.points.depth, *arguments)
        bill = billed(job, share * self._left, steps, self._work)
        self._left -= bill.steps
        return bill.result

    def _steps(self, levels: int, cuts: float) -> float:
        """Those of an exact search of some levels that tries this many cuts a node."""
        return 4 * self.points.cells * math.exp(min((levels - 1) * math.log(cuts), 500))

    def run(self, points: Ranked) -> None:
        self.points, gains, depth = points, self._gains, points.depth
        greedy = partial(trees.grow, points.arrays, depth, gains, 1)
        self._offer(*self._work.call(greedy, GREEDY_STEPS_PER_CELL * depth * points.cells))
        if depth == 1 or not self.cost:
            self.proved = True
            return
        all_cuts = int(points.cuts.sum())
        if self._steps(depth, np.minimum(points.cuts, _CUTS_TRIED).sum()) > self._left:
            self._left = long_shot_budget(self._left)
        # A tree without errors is far quicker to find or rule out than the best one.
        wanted, steps = (gains > 0).astype(np.uint8), points.most_deciding_steps
        perfect = self._try(trees.tree_with, wanted, share=1 / 4, steps=steps)
        if perfect:
            return self._offer(0, perfect)
        least = 0 if perfect is None else int(np.abs(gains).min())
        for levels in range(2, depth):
            steps = self._steps(levels, all_cuts)
            if self.cost == least or not (
                grown := self._try(trees.grow, gains, levels, share=1 / 2, steps=steps)
            ):
                break
            self._offer(*grown)
        self.proved = self._search_columns(least, self._steps(depth, all_cuts) / points.dim)

    def _search_columns(self, least: int, steps: float) -> bool:
        """Each wave must beat the waves before it, so no result depends on the workers."""
        dim, complete = self.points.dim, True
        with one_bar(self._work, "Fitting") as work:
            for wave in _waves(dim):
                if self.cost == least or self._left <= 0:
                    return self.cost == least
                allowed = int(min(self._left / len(wave), 2**62))
                job = partial(_improve, self.points.arrays, self.points.depth, self._gains, allowed)
                part = between(work, wave.start / dim, wave.stop / dim)
                tasks = [[column, self.cost] for column in wave]
                found = part.map(job, tasks, [min(steps, allowed)] * len(tasks), stage="trees")
                # A checkpoint may hold searches that a smaller budget cut short.
                again = [
                    [*task, allowed]
                    for task, (*_, ended, spent) in zip(tasks, found, strict=True)
                    if not ended and spent <= allowed
                ]
                found = [each for each in found if each[2] or each[3] > allowed]
                if again:
                    found += part.map(job, again, [allowed] * len(again), stage="trees")
                for cost, tree, ended, spent in sorted(found):
                    self._offer(cost, tree)
                    self._left -= spent
                    complete &= ended
        return complete or self.cost == least


def _waves(dim: int) -> Iterator[range]:
    first = 0
    while first < dim:
        yield range(first, min(last := 2 * first + 4, dim))
        first = last


def _improve(
    arrays: tuple[Array, Array],
    depth: int,
    gains: Array,
    allowed: int,
    task: list[int],
    stop: StopFlag,
) -> list[Any]:
    """The cost and the tree, whether the search ended, and its steps."""
    own = stop.allowing(allowed)
    found = trees.improve(arrays, depth, gains, task[0], task[1], own)
    stop.check()
    return [*found, own.spent]
