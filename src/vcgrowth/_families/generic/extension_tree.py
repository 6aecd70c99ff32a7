"""All labellings: as the user lists them, by extending feasible ones, or by trying each.

A labelling is held as a code, the integer whose bit i is the label of point i.
"""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from vcgrowth._base.limits import TooLargeError, require_memory
from vcgrowth._base.types import Labels, Packed
from vcgrowth._families.generic.asking import Meter, distinct_points, listed, row_steps
from vcgrowth._kernels.control import StopFlag
from vcgrowth._points import Points
from vcgrowth._points.labels import pack, unpack
from vcgrowth._work import Work
from vcgrowth._work.progress import reporting

if TYPE_CHECKING:
    from vcgrowth._families.protocol.family import Family

MAX_EXHAUSTIVE = 24

# After this much of a search, its growth so far is trusted to foretell its size.
_PILOT_STEPS = 10**9
_TASKS = 256
_CHUNK_LABELS = 2**20
_SET_ENTRY_BYTES = 100


def from_code(code: int, size: int) -> Labels:
    return unpack(np.frombuffer(code.to_bytes((size + 7) // 8, "little"), np.uint8), size)


def listed_codes(family: Family, points: Points, work: Work) -> Iterator[int]:
    """What `labellings` gives, without its repeats."""
    meter, seen = Meter(family, work), set()
    for labels in listed(family, points, work):
        meter.spend(row_steps(len(points)))
        code = int.from_bytes(pack(labels), "little")
        if code not in seen:
            seen.add(code)
            kept = len(seen) * (_SET_ENTRY_BYTES + len(points) // 7)
            require_memory(kept, "Telling the labellings apart", "Use fewer points.")
            yield code


def _require_exhaustive(family: Family, points: Points, work: Work) -> None:
    what = f"Deciding all 2^{len(points)} labellings for {family!r}"
    if len(points) > MAX_EXHAUSTIVE:
        raise TooLargeError(f"{what} is beyond the limit of {MAX_EXHAUSTIVE} distinct points.")
    work.require(2 ** len(points) * family._realises_steps(points), what)


def every_labelling(family: Family, points: Points, work: Work) -> Iterator[Labels]:
    """All 2^l, if the budget allows a decision on each."""
    _require_exhaustive(family, points, work)
    for code in range(1 << len(points)):
        work.check()
        yield from_code(code, len(points))


class _Search:
    """The tree of labellings of the first k points, cut into tasks below the level `depth`.

    A rule for some points is one for fewer, so the subtree of a failed labelling is empty. That
    is used only if `prunes`, which needs a family whose failures are proofs.
    """

    def __init__(self, family: Family, points: Points, work: Work, prunes: bool) -> None:
        self.family, self.points, self.prunes = family, points, prunes
        self.meter, self.budget = Meter(family, work), work.budget
        self.depth, self.frontier = 0, [0]
        self._heads: dict[int, tuple[Points, float]] = {}
        if prunes:
            steps = self._pilot(work)
        else:
            _require_exhaustive(family, points, work)
            self.depth = max(min(len(points) - 1, _TASKS.bit_length() - 1), 0)
            self.frontier = list(range(1 << self.depth))
            steps = 2 ** len(points) * family._realises_steps(points)
        self.tasks = range(min(_TASKS, len(self.frontier)) if self.depth < len(points) else 1)
        self.steps = [steps / len(self.tasks) for _ in self.tasks]

    def _pilot(self, work: Work) -> float:
        """Go down level by level for a while, and return an estimate of the steps that remain."""
        size, widths, remaining = len(self.points), [1], 0.0
        while self.depth < size and self.frontier:
            levels = np.arange(self.depth, size)
            # At least as wide as now; after the pilot, growing with the power seen so far.
            power, half = 0.0, self.depth // 2
            foretells = self.meter.spent > _PILOT_STEPS and half > 0
            if foretells:
                power = math.log(max(widths[-1] / widths[half], 1), self.depth / half)
            nodes = widths[-1] * float(
                np.sum((np.maximum(levels, 1) / max(self.depth, 1)) ** power)
            )
            remaining = 2 * nodes * self._head((self.depth + size + 1) // 2)[1]
            work.require(
                self.meter.spent + remaining,
                f"Searching the labellings of {size} distinct points for {self.family!r}",
            )
            if foretells:
                return remaining
            children = (self._children(code, self.depth, work) for code in self.frontier)
            self.frontier = list(itertools.chain.from_iterable(children))
            self.depth += 1
            widths.append(len(self.frontier))
        return 0.0

    def _head(self, size: int) -> tuple[Points, float]:
        if size not in self._heads:
            head = self.points.take(slice(size))
            self._heads[size] = head, self.family._realises_steps(head)
        return self._heads[size]

    def _children(self, code: int, depth: int, work: Work) -> list[int]:
        work.check()
        both = [code, code | 1 << depth]
        if not self.prunes and depth + 1 < len(self.points):
            return both
        head, steps = self._head(depth + 1)
        self.meter.spend(2 * steps)
        return [c for c in both if self.family._realises(head, from_code(c, depth + 1), work)]

    def leaves(self, task: int, work: Work) -> Iterator[int]:
        stack = [(code, self.depth) for code in self.frontier[task :: len(self.tasks)]]
        while stack:
            code, depth = stack.pop()
            if depth == len(self.points):
                yield code
            else:
                stack.extend((child, depth + 1) for child in self._children(code, depth, work))


def _count_task(search: _Search, task: int, stop: StopFlag) -> int:
    return sum(1 for _ in search.leaves(task, Work(budget=search.budget, stop=stop)))


def count(family: Family, points: Points, work: Work, method: str) -> int:
    if method == "symmetry":
        raise ValueError(
            f"method 'symmetry' does not apply to {family!r}; use 'auto', 'lp' or 'exhaustive'"
        )
    if not len(points):
        return 1
    points = distinct_points(family, points)
    if method in ("auto", "recursion") and family._defines("labellings"):
        return sum(1 for _ in listed_codes(family, points, work))
    search = _Search(family, points, work.local(), family.exact and method != "exhaustive")
    if search.depth == len(points):
        return len(search.frontier)
    # Python code gains nothing from threads, and a user's may not be safe in them.
    if work.executor is None:
        work = dataclasses.replace(work, workers=1)
    stage = f"labellings below level {search.depth} in {len(search.tasks)} parts"
    return sum(
        work.map(partial(_count_task, search), search.tasks, search.steps, "Counting", stage)
    )


def _searched_codes(family: Family, points: Points, work: Work) -> Iterator[int]:
    search = _Search(family, points, work.local(), family.exact)
    with reporting(work.progress, "Listing", len(search.tasks)) as advance:
        for task in search.tasks:
            yield from search.leaves(task, work.local())
            advance(1)


def iter_packed(family: Family, points: Points, work: Work) -> Iterator[Packed]:
    place = points.distinct[1]
    points = distinct_points(family, points)
    codes: Iterable[int] = [0]
    if len(points):
        source = listed_codes if family._defines("labellings") else _searched_codes
        codes = source(family, points, work)
    codes, rows = iter(codes), min(_CHUNK_LABELS // max(len(place), 1) + 1, 1024)
    while chunk := [from_code(code, len(points)) for code in itertools.islice(codes, rows)]:
        yield np.ascontiguousarray(pack(np.array(chunk)[:, place]))
