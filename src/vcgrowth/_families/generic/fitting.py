"""The labelling with the fewest errors, from the list or by branch and bound."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from vcgrowth._base.types import Array, Labels
from vcgrowth._families.generic.asking import distinct_points, listed, row_steps
from vcgrowth._families.generic.rules import TableRule
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth._points import Points
from vcgrowth._work import Work

if TYPE_CHECKING:
    from vcgrowth._families.protocol.family import Family


def best_fit(family: Family, points: Points, labels: Labels, work: Work) -> tuple[Rule, bool]:
    first, place = points.distinct
    # A point's majority label is the one wanted; the other costs the margin of that majority.
    votes = np.bincount(place, np.where(labels, 1, -1), len(first)).astype(np.int64)
    wanted, penalties = votes > 0, np.abs(votes)
    points, work = distinct_points(family, points), work.local()
    search = _scan if len(points) and family._defines("labellings") else _branch
    best, complete = search(family, points, wanted, penalties, work)
    rule: object = None
    if best is not None and search is _scan and not family._defines("realises"):
        rule = TableRule(points.exact(), best, _reading=points.reading)
    elif best is not None:
        rule = family._separate(points, best, work)
    if not isinstance(rule, Rule):
        raise ValueError(f"{family!r} gave no labelling of these points")
    return rule, (complete and family.exact) or not penalties[best != wanted].any()


def _scan(
    family: Family, points: Points, wanted: Labels, penalties: Array, work: Work
) -> tuple[Labels | None, bool]:
    best, least = None, math.inf
    for index, labels in enumerate(listed(family, points, work)):
        if (cost := penalties[labels != wanted].sum()) < least:
            best, least = labels.copy(), cost
        if least == 0 or not work.affords((index + 1) * row_steps(len(points))):
            return best, False
    return best, True


def _branch(
    family: Family, points: Points, wanted: Labels, penalties: Array, work: Work
) -> tuple[Labels | None, bool]:
    """Label the points in turn, the wanted label first, while that may still beat the best."""
    size = len(points)
    if family._realises(points, wanted, work):
        return wanted, True
    best, least, spent = None, math.inf, 0.0
    for labels in (np.zeros(size, dtype=bool), np.ones(size, dtype=bool)):
        cost = penalties[labels != wanted].sum()
        if cost < least and family._realises(points, labels, work):
            best, least = labels, cost
    # Shuffled, because the first points of a table that is sorted by class say little.
    order = np.random.default_rng(0).permutation(size)
    labels = wanted.copy()
    stack = [(0, True, 0), (0, False, 0)]
    while stack:
        work.check()
        depth, flipped, cost = stack.pop()
        row, rows = order[depth], np.sort(order[: depth + 1])
        cost += int(penalties[row]) * flipped
        if cost >= least:
            continue
        head = points.take(rows)
        spent += family._realises_steps(head)
        if best is not None and not work.affords(spent):
            return best, False
        labels[row] = wanted[row] ^ flipped
        if not family._realises(head, labels[rows], work):
            continue
        if depth + 1 == size:
            best, least = labels.copy(), cost
        else:
            stack += [(depth + 1, True, cost), (depth + 1, False, cost)]
    return best, True
