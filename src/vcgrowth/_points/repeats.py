"""Find two rows with the same point."""

import numpy as np

from vcgrowth._base.equal_rows import earliest_equal_rows
from vcgrowth._base.types import Indices, Labels
from vcgrowth._points.points import Points


def find_twins(points: Points, labels: Labels | None = None) -> Indices | None:
    """Two rows with the same point and, if labels are given, with different labels."""
    earliest = earliest_equal_rows(points.values)
    marks = np.arange(len(points)) if labels is None else labels
    found = np.flatnonzero(marks != marks[earliest])
    return np.array([earliest[found[0]], found[0]]) if len(found) else None
