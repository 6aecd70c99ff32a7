"""Single labellings: whether they can be produced, and a proof either way."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from vcgrowth._base.types import Indices, Labels
from vcgrowth._families.generic.asking import distinct_points, verdict
from vcgrowth._families.generic.extension_tree import every_labelling, from_code, listed_codes
from vcgrowth._families.generic.rules import FunctionRule, TableRule
from vcgrowth._families.protocol.proofs import Obstruction, Rule
from vcgrowth._points import Points
from vcgrowth._work import Work

if TYPE_CHECKING:
    from vcgrowth._families.protocol.family import Family

_RANDOM_PROBES = 64


def conflict(points: Points, labels: Labels) -> Indices | None:
    """Two rows that hold one point with two labels, if there are any."""
    first, place = points.distinct
    differing = np.flatnonzero(labels != labels[first][place])
    return np.array([first[place[differing[0]]], differing[0]]) if len(differing) else None


def realises(family: Family, points: Points, labels: Labels, work: Work) -> bool:
    first = points.distinct[0]
    if len(first) < len(points):
        if conflict(points, labels) is not None:
            return False
        points, labels = points.take(first), labels[first]
    return verdict(family, points, labels, work) is not False


def separate(family: Family, points: Points, labels: Labels, work: Work) -> Rule | Obstruction:
    if (twins := conflict(points, labels)) is not None:
        return Obstruction(twins)
    first = points.distinct[0]
    points, labels = distinct_points(family, points), labels[first]
    answer = verdict(family, points, labels, work)
    if answer is False:
        return Obstruction(first[shrink(family, points, labels, work)])
    if answer is True:
        return TableRule(points.exact(), labels, _reading=points.reading)
    rule = FunctionRule(answer, _reading=points.reading)
    if not np.array_equal(rule._labels(points), labels):
        raise ValueError(f"{type(family).__name__}.realises returned a rule that does not give y")
    return rule


def shrink(family: Family, points: Points, labels: Labels, work: Work) -> Indices:
    """Drop ever shorter runs of rows from an obstruction, while it stays one.

    An obstruction of k rows among l takes about 2k·log l decisions. Unless the budget ends first,
    none of the rows that remain can be spared.
    """
    rows, spent = np.arange(len(points)), 0.0
    run = len(rows)
    while family.exact and run > 1:
        run, start = (run + 1) // 2, 0
        while start < len(rows):
            rest = np.delete(rows, slice(start, start + run))
            subset = points.take(rest)
            spent += family._realises_steps(subset)
            if not work.affords(spent):
                return rows
            if family._realises(subset, labels[rest], work):
                start += run
            else:
                rows = rest
    return rows


def confirms(family: Family, rule: Rule, points: Points, labels: Labels) -> bool:
    try:
        agrees = np.array_equal(rule._labels(points), labels)
    except ValueError:
        return False
    if agrees and isinstance(rule, FunctionRule | TableRule):
        # Such a rule has no parameters that would show it to be the family's.
        return family._realises(points, labels, Work(budget=None))
    return agrees


def refutes(family: Family, points: Points, labels: Labels) -> bool:
    if conflict(points, labels) is not None:
        return True
    return family.exact and not family._realises(points, labels, Work(budget=None))


def missing(family: Family, points: Points, work: Work) -> Labels | None:
    size = len(points)
    first, place = points.distinct
    if len(first) < size:
        return np.arange(size) == np.flatnonzero(first[place] != np.arange(size))[0]
    if not size:
        return None
    points, work = distinct_points(family, points), work.local()
    if family._defines("labellings"):
        codes = set(listed_codes(family, points, work))
        absent = next(code for code in itertools.count() if code not in codes)
        return None if absent >> size else from_code(absent, size)
    for labels in _probes(size):
        if not family._realises(points, labels, work):
            return labels
    # Any capacity + 1 of the points lack a labelling, and so does the whole.
    capacity = family.capacity(points.dim) if family.exact else None
    for part in sorted({size, size if capacity is None else min(size, capacity + 1)}):
        head = points.take(slice(part))
        for labels in every_labelling(family, head, work):
            if not family._realises(head, labels, work):
                return np.pad(labels, (0, size - part))
    return None


def _probes(size: int) -> Iterator[Labels]:
    """Labellings to try before all 2^l, since on most large sets nearly all are missing."""
    if 1 << size > 4 * _RANDOM_PROBES:
        yield from (np.zeros(size, dtype=bool), np.ones(size, dtype=bool))
        generator = np.random.default_rng(0)
        yield from (generator.random(size) < 0.5 for _ in range(_RANDOM_PROBES))
