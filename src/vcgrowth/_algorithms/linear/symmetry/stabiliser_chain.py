"""The transversals of a stabiliser chain, as the tables that the kernel reads.

Time and memory are n entries for each point of each basic orbit.
"""

import math
from typing import NamedTuple

import numpy as np

from vcgrowth._algorithms.linear.symmetry.invariant_form import Products
from vcgrowth._algorithms.linear.symmetry.partition_backtrack import Level
from vcgrowth._base.types import Array
from vcgrowth._kernels.linear.symmetry import Group
from vcgrowth._work import Work

# The tables take at most 256 MiB. A chain that needs more is cut down to a stabiliser.
_MOST_ENTRIES = 2**27


class Chain(NamedTuple):
    group: Group
    orbit_sizes: list[int]

    @property
    def order(self) -> int:
        """The number of symmetries in use, counting each with its negative as one."""
        return max(math.prod(self.orbit_sizes) // 2, 1)


def _moves_to_base(level: Level, most: int, work: Work) -> dict[int, Array] | None:
    """For each point of the orbit, the images of the vectors under a map of it to the base."""
    inverses = [np.argsort(generator)[::2] for generator in level.generators]
    steps = [(inverse // 2, (inverse % 2).astype(np.uint16)) for inverse in inverses]
    moves = {level.base: np.arange(0, len(level.generators[0]), 2, dtype=np.uint16)}
    orbit = [level.base]
    for point in orbit:
        work.check()
        for generator, (vectors, signs) in zip(level.generators, steps, strict=True):
            if (image := int(generator[point])) not in moves:
                moves[image] = moves[point][vectors] ^ signs
                orbit.append(image)
        if len(orbit) > most:
            return None
    return moves


def tabulate_chain(levels: list[Level], products: Products, work: Work) -> Chain:
    size = len(products.left)
    tables: list[dict[int, Array]] = []
    for level in reversed(levels):
        table = _moves_to_base(level, _MOST_ENTRIES // size - sum(map(len, tables)), work)
        if table is None:
            break
        tables.insert(0, table)
    sizes = [len(table) for table in tables]
    starts = np.cumsum([0, *sizes], dtype=np.int64)
    positions = np.full((len(tables), 2 * size), -1, dtype=np.int32)
    for row, table, start in zip(positions, tables, starts, strict=False):
        row[list(table)] = start + np.arange(len(table))
    orbits = np.array([point for table in tables for point in table], dtype=np.uint16)
    moves = np.array([move for table in tables for move in table.values()], dtype=np.uint16)
    return Chain(Group(*products, starts, orbits, positions, moves.reshape(-1, size)), sizes)
