"""The VC dimension of a set system by branch and bound, for ever larger shattered sets.

It follows Coudert, Csikós, Ducoffe and Viennot. A dense random matrix of N rules on n items takes
about n^(log₂ N) nodes.
"""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from vcgrowth._algorithms.finite.set_system import System, read_system, representatives
from vcgrowth._base.combinatorics import subsets_up_to
from vcgrowth._base.limits import MAX_BYTES
from vcgrowth._base.types import Array, Indices
from vcgrowth._kernels.control import Stopped, Undecided
from vcgrowth._kernels.finite import Lines, ShatterSearch
from vcgrowth._work import Work
from vcgrowth._work.unfinished import Unfinished

# What an unfinished search may still spend on lowering its upper bound.
_TIGHTENING_STEPS = 3 * 10**7


class _Core:
    """The part of a system that can matter to shattered sets of some size, or larger."""

    def __init__(self, system: System, work: Work) -> None:
        self.system, self.items = system, np.arange(system.shape[1])
        self._keep(np.flatnonzero(self._balance()), work)
        self.spent = 0

    def _balance(self) -> Array:
        """For each item, the number of rules that give it its rarer label."""
        ones = np.diff(self.system.indptr)
        return np.minimum(ones, self.system.shape[0] - ones)

    def _keep(self, columns: Indices, work: Work) -> None:
        """Keep these items, without duplicates, the most balanced first."""
        self._select(columns)
        if len(columns):
            by_rule = self.system.tocsr()[representatives(self.system, work)]
            single = representatives(by_rule, work)
            self.system = by_rule.tocsc()
            self._select(single[np.argsort(-self._balance()[single], kind="stable")])
        self._search: ShatterSearch | None = None

    def _select(self, columns: Indices) -> None:
        self.system, self.items = self.system[:, columns], self.items[columns]

    def narrow(self, size: int, work: Work) -> None:
        """Drop items that no shattered set of this size holds. Rules then merge, and more go."""
        while True:
            kept = np.flatnonzero(self._balance() >= 1 << (size - 1))
            if len(kept) >= 0.95 * len(self.items):
                return
            self._keep(kept, work)

    def upper_bound(self) -> int:
        """The largest size for which there are enough balanced items, and enough large rules."""
        balance = self._balance()
        ones = np.bincount(self.system.indices, minlength=self.system.shape[0])
        with_at_least = np.cumsum(np.bincount(ones, minlength=64)[::-1])[::-1]
        size = 1
        while np.count_nonzero(balance >= 1 << (size - 1)) >= size and all(
            with_at_least[k] >= subsets_up_to(size, size - k) for k in range(size + 1)
        ):
            size += 1
        return size - 1

    def find(self, size: int, work: Work) -> Indices | None:
        """A shattered set of at least 2 items, or None. Raises Undecided past the budget."""
        if self._search is None:
            dense = 64 * self.system.nnz >= math.prod(self.system.shape)
            by_rule = None if dense else Lines(self.system.tocsr())
            self._search = ShatterSearch(Lines(self.system), by_rule, MAX_BYTES // work.workers)
        search, left = self._search, min(work.budget or math.inf, 2**63) - self.spent
        search.begin(size, max(int(left), 0))
        threads, steps = range(work.workers), math.comb(len(self.items), size) * 2**size
        try:
            found = work.map(lambda _, stop: search.run(stop), threads, [steps for _ in threads])
        finally:
            self.spent += search.steps()
        sets = [items for items in found if items is not None]
        return np.sort(self.items[min(sets, key=lambda items: items[0])]) if sets else None


def largest_shattered(matrix: Any, work: Work) -> Indices:
    """The columns of a largest shattered set. Raises Unfinished past the deadline or budget."""
    system, work = read_system(matrix), work.local()
    ones = np.diff(system.indptr)
    best = np.flatnonzero((ones > 0) & (ones < system.shape[0]))[:1]
    upper = min(system.shape[0].bit_length() - 1, system.shape[1]) if len(best) else 0
    core = None
    try:
        while len(best) < upper:
            size = len(best) + 1
            core = core or _Core(system, work)
            core.narrow(size, work)
            upper = max(min(upper, core.upper_bound()), len(best))
            if size > upper or (found := core.find(size, work)) is None:
                break
            best = found
    except (Stopped, Undecided):
        if core is not None:
            best, upper = _tighten(core, best, upper, work)
        if len(best) < upper:
            raise Unfinished(best, upper) from None
    return best


def _tighten(core: _Core, best: Indices, upper: int, work: Work) -> tuple[Indices, int]:
    """Rule out the sizes at the top, where the bound prunes so well that it takes a moment."""
    brief = Work(budget=core.spent + _TIGHTENING_STEPS, stop=work.stop)
    with suppress(Stopped, Undecided):
        while len(best) < upper:
            if (found := core.find(upper, brief)) is not None:
                return found, upper
            upper -= 1
    return best, upper
