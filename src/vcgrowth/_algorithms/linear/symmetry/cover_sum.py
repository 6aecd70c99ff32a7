"""The weight that flats of corank 3 send one rank up, which is W_{r−2}. The covers are not kept.

A flat takes one contraction, and O(n) steps for its covers.
"""

from collections.abc import Sequence

import numpy as np

from vcgrowth._algorithms.linear.symmetry.cost import Costs, mean_size
from vcgrowth._algorithms.linear.symmetry.detection import Symmetry
from vcgrowth._algorithms.linear.symmetry.invariant_form import Products
from vcgrowth._algorithms.linear.symmetry.jobs import Pushing
from vcgrowth._algorithms.linear.symmetry.stabiliser_chain import tabulate_chain
from vcgrowth._base.arrays import row_blocks
from vcgrowth._base.types import Array
from vcgrowth._kernels.control import StopFlag
from vcgrowth._work import Work

# So many covers at a time keep their table in the cache.
_BLOCK_COVERS = 2**13


class CoverSum:
    """A task is a range of the flats, and its result the residues of a weight."""

    def __init__(self, symmetry: Symmetry, flats: Array, work: Work) -> None:
        reduced, weights, affinities = symmetry.reduced, symmetry.weights, symmetry.affinities
        # A sum does not need equivalent covers to meet, so the trivial group serves.
        zeros = np.zeros((reduced.size, 1), dtype=np.int64)
        trivial, rank = tabulate_chain([], Products(3, zeros, zeros), work), reduced.rank - 3
        self._pushing = Pushing(reduced, weights.layout, trivial.group, affinities, flats, rank)
        self._weights = weights
        self.flat_steps = Costs(reduced, trivial).pushing(rank, mean_size(weights, flats))

    def __call__(self, task: Sequence[int], stop: StopFlag) -> list[int]:
        rows = range(task[0], task[1])
        blocks = row_blocks(len(rows), self._pushing.reduced.size, _BLOCK_COVERS)
        covers = (self._pushing((rows[block].start, rows[block].stop), stop) for block in blocks)
        return [sum(parts) for parts in zip(*map(self._weights.total, covers), strict=True)]
