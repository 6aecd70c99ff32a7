"""A few columns of a wide table, of which all the others are combinations on its points.

Planes and polynomials in those columns give the same values as in all. A sample of the columns
usually has full rank. Otherwise one exact pass finds the columns that break its dependences.
"""

import numpy as np

from vcgrowth._base.arrays import row_blocks
from vcgrowth._base.types import Indices
from vcgrowth._exact.null_spaces import null_space, product
from vcgrowth._exact.rank import find_basis
from vcgrowth._points import Points
from vcgrowth._work import Work


def spanning_inputs(points: Points, affine: bool, work: Work) -> Indices:
    """At most one column for each point. If `affine`, the combinations may add a constant."""
    points = points.take(points.distinct[0])
    size, dim = points.values.shape
    kept = np.empty(0, dtype=np.intp)
    spanning = np.ones((int(affine), size), dtype=np.int64)
    null = null_space(spanning, find_basis(spanning, work), work)
    sample = np.unique(np.arange(2 * size) * dim // (2 * size))
    blocks = (np.arange(*block.indices(dim)) for block in row_blocks(dim, size))
    for columns in (sample, *blocks):
        while null.shape[1]:
            dependent = np.flatnonzero((null != 0).any(axis=1))
            images = product(points.whole_columns(dependent, columns).T, null[dependent], work)
            if not len(new := np.flatnonzero((images != 0).any(axis=1))[: 2 * size]):
                break
            added = columns[new[find_basis(images[new], work).rows]]
            kept = np.append(kept, added)
            spanning = np.vstack([spanning, points.whole_columns(np.arange(size), added).T])
            null = null_space(spanning, find_basis(spanning, work), work)
    return np.sort(kept)
