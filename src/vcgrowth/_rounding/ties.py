"""Nearly equal values, the only rounding that a family which sees order alone can notice."""

import numpy as np

from vcgrowth._base.types import Array
from vcgrowth._kernels import rounding as kernel
from vcgrowth._points import Points
from vcgrowth._rounding.columns import Survey
from vcgrowth._rounding.warning import Finding

# Such a family may do little more than sort, so only a share of a large table is sorted again.
_CELLS_SEEN = 4096
_SHARE_SEEN = 64
_LEAST_ROWS = 32

# As in csrc/rounding/ties.c.
_ULPS = 8


def near_ties(points: Points) -> list[Finding]:
    values = points.values
    rows = max(_CELLS_SEEN // max(points.dim, 2), len(values) // _SHARE_SEEN, _LEAST_ROWS)
    if len(values) > rows:
        values = np.concatenate([values[: rows // 2], values[-rows // 2 :]])
    columns = np.array(values.T, dtype=np.float64, order="C")
    columns.sort()
    verdicts = kernel.near_ties(columns)
    if not any(verdicts):
        return []
    found = {j for j, verdict in enumerate(verdicts) if verdict == kernel.TIES_FOUND}
    if kernel.TIES_POSSIBLE in verdicts:
        patterns = Survey(Points(values, points._floats)).patterns()
        found |= {j for finding in patterns for j in finding.columns if verdicts[j]}
    return [Finding("ties", sorted(found))] if found else []


def merged(points: Points, columns: list[int]) -> Points:
    """The points with each run of nearly equal values in these columns made equal."""
    values = points.values.copy()
    for j in columns:
        levels, places = np.unique(values[:, j], return_inverse=True)
        starts = np.insert(np.diff(levels) > _closeness(levels), 0, True)
        values[:, j] = levels[starts][np.cumsum(starts) - 1][places]
    return Points(values, points.reading)


def _closeness(levels: Array) -> float:
    with np.errstate(over="ignore"):
        narrow = np.array_equal(levels.astype(np.float32), levels)
    epsilon = np.finfo(np.float32 if narrow else np.float64).eps
    return _ULPS * float(epsilon) * float(np.abs(levels).max())
