"""Find two rows with the same point."""

import numpy as np

from vcgrowth._base.types import Indices, Labels
from vcgrowth._points.points import Points


def equal_pair(points: Points, labels: Labels | None = None) -> Indices | None:
    """Two rows with the same point and, if labels are given, with different labels."""
    first, place = points.distinct
    if len(first) == len(points):
        return None
    marks = np.arange(len(points)) if labels is None else labels
    found = np.flatnonzero(marks != marks[first][place])
    return np.array([first[place[found[0]]], found[0]]) if len(found) else None
