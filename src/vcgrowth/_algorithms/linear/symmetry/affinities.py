"""The table by which csrc/linear/symmetry/anchors.h picks the anchors of a flat, in O(n²·r) steps.

Any table that the group keeps gives the right count. Pairs whose invariant product is rare tend to
be close, so they get a high affinity. The anchors are then the vectors far from the rest, which lie
in few circuits and so leave few covers to visit.

A run must keep one table within a rank, so checkpoints rely on this very function.
"""

import numpy as np

from vcgrowth._algorithms.linear.symmetry.invariant_form import Products
from vcgrowth._base.types import Array

_MOST_VECTORS = 2048
# In lower ranks there are too few flats to repay the table.
_LEAST_RANK = 7


def has_anchors(size: int, rank: int) -> bool:
    return size <= _MOST_VECTORS and rank >= _LEAST_RANK


def affinities(products: Products) -> Array | None:
    size, rank = products.left.shape
    if not has_anchors(size, rank):
        return None
    residues = products.left @ products.right.T % products.prime
    unsigned = np.minimum(residues, products.prime - residues).astype(np.int32)
    values, counts = np.unique(unsigned, return_counts=True)
    # 32·log₂ of the rarity, in integers, which are the same on every machine.
    commonest = (int(counts.max()) ** 32).bit_length()
    logs = {count: commonest - (count**32).bit_length() for count in set(counts.tolist())}
    rarity = np.array([logs[count] for count in counts.tolist()]) + values % 3
    most = min((2**16 - 1) // size, 255)
    levels = (1 + (most - 1) * rarity // max(rarity.max(), 1)).astype(np.uint8)
    table = levels[values.searchsorted(unsigned)]
    np.fill_diagonal(table, 0)
    return table
