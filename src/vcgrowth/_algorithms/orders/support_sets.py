"""Support sets of boxes, intervals and thresholds: the rows on the edges of a rule.

Each function takes the rows `right` that some rule of the family labels rightly. Of any sample, at
most one such set has no conflicts, which is what the support bound needs. Each takes
at most a sort and a few passes over the rows.
"""

from typing import NamedTuple

import numpy as np

from vcgrowth._base.types import Array, Indices, Labels


class Edges(NamedTuple):
    """Marks on the rows of a support set, and on those that conflict with it or belong to it."""

    support: Labels
    conflicts: Labels


def of_box(values: Array, labels: Labels, right: Labels) -> Edges:
    """The ones on the boundary of the bounding box of some ones, at least one."""
    ones = values[labels & right]
    low, high = ones.min(axis=0), ones.max(axis=0)
    inside = ((low <= values) & (values <= high)).all(axis=1)
    interior = ((low < values) & (values < high)).all(axis=1)
    return Edges(labels & inside & ~interior, np.where(labels, ~interior, inside))


def of_intervals(ranks: Indices, labels: Labels, right: Labels) -> tuple[Edges, Indices]:
    """The ones at the ends of each run of ones, and the first zeros between runs; and the ends."""
    seen, first = np.unique(ranks[right], return_index=True)
    turns = np.flatnonzero(np.diff(labels[right][first], prepend=False, append=False))
    lows, highs, dividers = seen[turns[::2]], seen[turns[1::2] - 1], seen[turns[1:-1:2]]
    run = np.searchsorted(lows, ranks, side="right") - 1
    interior = (run >= 0) & (lows[run] < ranks) & (ranks < highs[run])
    # A zero before a divider would take its place.
    reach = np.append(dividers, highs[-1])
    conflicts = np.where(labels, ~interior, (run >= 0) & (ranks <= reach[run]))
    ends = np.column_stack([lows, highs])
    return Edges(np.where(labels, np.isin(ranks, ends), np.isin(ranks, dividers)), conflicts), ends


def of_threshold(ranks: Indices, below: Labels, right: Labels) -> Edges:
    """The last of some rows, at least one, whose label is the one that belongs `below` the cut."""
    last = ranks[below & right].max()
    return Edges(below & (ranks == last), np.where(below, ranks >= last, ranks <= last))
