"""A largest set that boxes shatter, by backtracking: O(n^(2m)) nodes at worst in m columns.

Boxes shatter a set exactly when each point lies outside the bounding box of the others, that is,
when each is the set's only extreme in one of the 2m directions. So the search gives directions to
points, and keeps for each free direction the points that could still take it.
"""

import functools
from collections.abc import Iterator

import numpy as np

from vcgrowth._algorithms.orders.sorting import sort_columns
from vcgrowth._base.types import Array, Indices
from vcgrowth._kernels.control import Stopped
from vcgrowth._points import Points
from vcgrowth._work import Work
from vcgrowth._work.unfinished import Unfinished

_CACHE_BYTES = 2**27

# A set of rows as the bits of an integer, for each free direction that has any.
Domains = dict[int, int]


def largest_shattered(points: Points, work: Work) -> Indices:
    """The rows of a largest shattered set. Past the deadline, raise Unfinished."""
    if not points.dim or not len(points):
        return np.arange(min(len(points), 1))
    search = None
    try:
        search = _Backtrack(points, work)
        search.run()
    except Stopped as stopped:
        best, most = (search.best, len(search.keys)) if search else ([0], 2 * points.dim)
        # One point is shattered even if no column varies.
        raise Unfinished(np.array(best, dtype=np.intp), max(most, 1)) from stopped
    return np.array(search.best, dtype=np.intp)


def _bits(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


class _Backtrack:
    def __init__(self, points: Points, work: Work) -> None:
        orders = sort_columns(points.values, work)
        varying = np.flatnonzero(orders.starts[:, 1:].any(axis=1))
        self.keys = np.empty((2 * len(varying), len(points)), dtype=np.int32)
        for direction, column in enumerate(varying):
            work.check()
            ranks = orders.starts[column].cumsum() - 1
            self.keys[direction, orders.rows[column]] = ranks
            self.keys[direction + len(varying)] = ranks[-1] - self.keys[direction]
        self.best = [0]
        self._work = work
        entries = _CACHE_BYTES // (200 + len(self.keys) * (40 + len(points) // 8))
        self._masks = functools.lru_cache(entries)(self._masks_of)
        # The log of the share of points beyond each point, by direction.
        self._room = np.empty(self.keys.shape)
        self._total_room = np.zeros(len(points))
        for key, room in zip(self.keys, self._room, strict=True):
            work.check()
            room[:] = np.log(len(key) - np.cumsum(np.bincount(key))[key] + 0.5)
            self._total_room += room

    def _masks_of(self, row: int) -> tuple[list[int], list[int]]:
        """By direction, the points short of this one, and those beyond it."""
        own = self.keys[:, row, None]
        return list(map(_bits, self.keys < own)), list(map(_bits, self.keys > own))

    def run(self) -> None:
        domains = dict.fromkeys(range(len(self.keys)), (1 << self.keys.shape[1]) - 1)
        stack = [self._children([], domains)]
        while stack:
            self._work.check()
            child = next(stack[-1], None)
            if child is None:
                stack.pop()
            else:
                self.best = max(self.best, child[0], key=len)
                stack.append(self._children(*child))

    def _children(self, chosen: list[int], domains: Domains) -> Iterator[tuple[list[int], Domains]]:
        """Give the direction with the fewest candidates to each of them, and then to none."""
        while domains and len(chosen) + len(domains) > len(self.best):
            direction = min(domains, key=lambda each: domains[each].bit_count())
            for row in self._by_merit(direction, domains.pop(direction)):
                if len(chosen) + len(domains) < len(self.best):
                    return
                short, beyond = self._masks(row)
                inside = short[direction]
                rest = {
                    d: left for d, rows in domains.items() if (left := rows & inside & beyond[d])
                }
                yield [*chosen, row], rest

    def _by_merit(self, direction: int, rows: int) -> list[int]:
        packed = np.frombuffer(rows.to_bytes((rows.bit_length() + 7) // 8, "little"), np.uint8)
        members = np.unpackbits(packed, bitorder="little").nonzero()[0]
        # A good extreme is far out in its own direction, and leaves room in the others.
        merit = self._total_room[members] - 2 * self._room[direction, members]
        return members[np.argsort(-merit, kind="stable")].tolist()
