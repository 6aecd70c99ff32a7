"""Partition backtrack: fix points one at a time, and colour the rest by their products with them.

A symmetry is known by the images of a few base points. Working from the last of them to the first
gives generators for each stabiliser in turn. A search that is cut short leaves a subgroup. A node
takes O(n·r) steps.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vcgrowth._algorithms.linear.symmetry.invariant_form import Products
from vcgrowth._base.arrays import HASH_MULTIPLIER, mix_bits
from vcgrowth._base.types import Array
from vcgrowth._work import Work


class Level(NamedTuple):
    """A base point, and permutations of the points that fix the base points before it."""

    base: int
    generators: list[Array]


class _Node(NamedTuple):
    colours: Array
    base: int
    # Sums up the colours once the base point is fixed as well.
    signature: int


def _colours_of(values: Array) -> Array:
    return mix_bits((values + np.uint64(1)) * HASH_MULTIPLIER)


def _extend_orbit(reached: Array, generators: list[Array]) -> None:
    frontier = np.flatnonzero(reached)
    while len(frontier) and generators:
        images = np.concatenate([generator[frontier] for generator in generators])
        frontier = np.unique(images[~reached[images]])
        reached[frontier] = True


class PartitionBacktrack:
    """One search. It may spend `blind_steps` until it finds a symmetry, and `steps` in all."""

    def __init__(
        self,
        products: Products,
        is_symmetry: Callable[[Array], bool],
        work: Work,
        blind_steps: float,
        steps: float,
    ) -> None:
        self._products, self._is_symmetry, self._work = products, is_symmetry, work
        self._allowed, self._allowed_once_found, self._spent = blind_steps, steps, 0
        self._path: list[_Node] = []
        self._leaf = self._descend(_colours_of(np.repeat(products.leverages(), 2)))

    def levels(self) -> list[Level]:
        """The stabiliser chain, from the whole group down. Negation is always in the group."""
        generators: list[Array] = []
        levels: list[Level] = []
        for depth in reversed(range(len(self._path))):
            known = len(generators)
            if depth == 0:
                generators.append(np.arange(len(self._leaf)) ^ 1)
            self._complete(depth, generators)
            if len(generators) > known:
                levels.insert(0, Level(self._path[depth].base, list(generators)))
        return levels

    def _fixing(self, colours: Array, point: int) -> Array:
        self._work.check()
        self._spent += 20_000 + len(colours) * (20 + self._products.left.shape[1])
        products = self._products.with_point(point)
        products[point] = self._products.prime
        return _colours_of(colours + products)

    def _descend(self, colours: Array) -> Array:
        """Fix a point of the smallest shared colour, until no colour is shared."""
        for _ in range(self._products.left.shape[1] + 1):
            _, firsts, sizes = np.unique(colours, return_index=True, return_counts=True)
            if sizes.max() == 1:
                break
            base = int(firsts[sizes == sizes[sizes > 1].min()].min())
            refined = self._fixing(colours, base)
            self._path.append(_Node(colours, base, int(refined.sum())))
            colours = refined
        return colours

    def _complete(self, depth: int, generators: list[Array]) -> None:
        """Add generators until the base point reaches every point that it can."""
        colours, base, _ = self._path[depth]
        settled = np.arange(len(colours)) == base
        _extend_orbit(settled, generators)
        for point in np.flatnonzero(colours == colours[base]).tolist():
            if settled[point] or self._spent > self._allowed:
                continue
            if (found := self._match(depth, colours, point)) is not None:
                generators.append(found)
                self._allowed = self._allowed_once_found
            settled[point] = True
            _extend_orbit(settled, generators)

    def _match(self, depth: int, colours: Array, point: int) -> Array | None:
        """A symmetry that follows the choices so far, and takes this base point to `point`."""
        if self._spent > self._allowed:
            return None
        colours = self._fixing(colours, point)
        if int(colours.sum()) != self._path[depth].signature:
            return None
        if depth + 1 == len(self._path):
            permutation = np.empty(len(colours), dtype=np.int64)
            permutation[np.argsort(self._leaf)] = np.argsort(colours)
            self._spent += 150 * self._products.left.size
            return permutation if self._is_symmetry(permutation) else None
        following = self._path[depth + 1]
        for candidate in np.flatnonzero(colours == following.colours[following.base]).tolist():
            if (found := self._match(depth + 1, colours, candidate)) is not None:
                return found
        return None
