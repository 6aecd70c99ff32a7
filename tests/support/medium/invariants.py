"""What must hold on a medium set. Each check draws the largest sets that it can afford."""

import os
import warnings
from unittest import mock

import numpy as np

import vcgrowth as vg
from tests.support.medium.points import as_given, below, invertible, pick
from tests.support.medium.sets import KINDS
from tests.support.structured import count_by_sweep
from vcgrowth._algorithms.linear.count.deletion_restriction import Recursion
from vcgrowth._algorithms.linear.count.subtrees import split_tree
from vcgrowth._algorithms.linear.matroid import distinct_lines, spanning_columns
from vcgrowth._base.arrays import mix_bits, narrowed
from vcgrowth._families.protocol.family import trace_for
from vcgrowth._kernels.backend import BACKENDS
from vcgrowth._kernels.control import StopFlag
from vcgrowth._points.labels import pack, unpack
from vcgrowth._work import Work

_DECIDED_ROWS = 6
_SWEPT_VECTORS = 14


def _instructions(backend):
    return mock.patch.dict(os.environ, VCGROWTH_BACKEND=backend)


def _call(function, family, points, rng, *arguments, **options):
    X, floats = as_given(rng, points)
    return function(family, X, *arguments, floats=floats, budget=None, workers=1, **options)


def _count(kind, points, rng, **options):
    return _call(vg.count, kind.family, points, rng, **options)


def _listing(kind, points, rng):
    return np.concatenate(list(_call(vg.iter_dichotomies, kind.family, points, rng)))


def _digests(packed):
    """A 64-bit hash of each row."""
    words = np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))).view(np.uint64)
    digests = np.zeros(len(packed), dtype=np.uint64)
    for column in words.T:
        # One round leaves collisions among rows that differ in a few high bits.
        digests = mix_bits(mix_bits(digests + column + np.uint64(1)))
    return digests


def _agree(**results):
    assert len(set(results.values())) == 1, results


def oracle(kind, rng):
    """The count is that of an independent program."""
    points = kind.draw(rng, kind.checked)
    if np.abs(points).max() > 2**15 and kind.vectors:
        points = points[: max(kind.checked * 2 // 3, 30)]  # It needs Python's integers then.
    _agree(count=_count(kind, points, rng), oracle=kind.oracle(points))


def symmetries(kind, rng):
    """Neither the order of the rows, nor repeats, nor a map of the family's changes the count."""
    points = kind.draw(rng, kind.counted)
    rows = rng.permutation(np.append(np.arange(len(points)), rng.integers(len(points), size=5)))
    _agree(
        given=_count(kind, points, rng),
        shuffled=_count(kind, points[rows], rng),
        mapped=_count(kind, kind.image(rng, points), rng),
    )


def instructions(kind, rng):
    """All back ends count alike."""
    points, counts = kind.draw(rng, kind.counted), {}
    for name in BACKENDS:
        with _instructions(name):
            counts[name] = _count(kind, points, rng)
    _agree(**counts)


def kernels(kind, rng):
    """Doubles and residues count alike, on whole trees and on their tasks.

    It calls the kernels directly, since `count` would undo a map that only lengthens the entries.
    """
    lines = distinct_lines(narrowed(kind.vectors(kind.draw(rng, kind.counted, long=False))))
    size, rank = lines.shape
    mapped = narrowed(lines.astype(object).dot(invertible(rng, rank)))
    jobs = {"given": Recursion(lines), "residues": Recursion(lines), "mapped": Recursion(mapped)}
    jobs["residues"].doubles = None
    tasks, _ = split_tree(size, rank, pick(rng, (1, 10**8, 10**9)))
    for task in tasks:
        _agree(**{name: job(task, StopFlag()) for name, job in jobs.items()})


def deletion(kind, rng):
    """A vector adds as many chambers as the others have on its hyperplane."""
    vectors = kind.vectors(kind.draw(rng, kind.counted))
    lines = distinct_lines(narrowed(vectors)).astype(object)
    lines = lines[rng.permutation(len(lines))]
    pivot, others = lines[0], lines[1:]
    lead = np.flatnonzero(pivot)[0]
    restricted = np.delete(others * pivot[lead] - np.outer(others[:, lead], pivot), lead, axis=1)
    whole, deleted, cut = (
        _call(vg.count, vg.Hyperplanes(through_origin=True), each, rng)
        for each in (lines, others, restricted)
    )
    _agree(whole=whole, parts=deleted + cut)


def methods(kind, rng):
    """The recursion, the orbits and, in the plane, the linear programs count alike."""
    points = kind.draw(rng, max(kind.counted // 8, 30), long=False)
    points = np.vstack([points[: len(points) // 2], -points[: len(points) // 2]])
    names = ["auto", "recursion", "symmetry"]
    if len(points) <= 80 and kind.vectors(points).shape[1] == 3:
        names.append("lp")
    _agree(**{name: _count(kind, points, rng, method=name) for name in names})


def frontier(kind, rng):
    """The frontier method, forced on a few of the vectors, counts as the recursion does."""
    lines = distinct_lines(narrowed(kind.vectors(kind.draw(rng, 30))))[:_SWEPT_VECTORS]
    lines = spanning_columns(lines, Work())
    recursion = _call(vg.count, vg.Hyperplanes(through_origin=True), lines.astype(object), rng)
    _agree(frontier=count_by_sweep(lines), recursion=recursion)


def subsets(kind, rng):
    """Counting many subsets in one call, as the curves do, is counting each alone."""
    points = kind.draw(rng, max(kind.counted // 2, 30))
    size = rng.integers(len(points) // 2, len(points))
    chosen = np.array([rng.choice(len(points), size, replace=False) for _ in range(3)])
    together = trace_for(kind.family, *as_given(rng, points)).count_subsets(
        chosen, Work(budget=None)
    )
    alone = [_count(kind, points[rows], rng) for rows in chosen]
    _agree(together=tuple(together), alone=tuple(alone))


def listing(kind, rng):
    """The rows are distinct, as many as counted, and the same after a map and a shuffle."""
    points = kind.draw(rng, kind.listed)
    digests = np.sort(_digests(_listing(kind, points, rng)))
    distinct = 1 + np.count_nonzero(np.diff(digests))
    _agree(rows=len(digests), distinct=distinct, count=_count(kind, points, rng))
    order = rng.permutation(len(points))
    with _instructions(BACKENDS[rng.integers(len(BACKENDS))]):
        other = _listing(kind, kind.image(rng, points)[order], rng)
    restored = pack(unpack(other, len(points)).take(np.argsort(order), axis=1))
    assert np.array_equal(np.sort(_digests(restored)), digests), "the rows differ after a map"


def deciding(kind, rng):
    """`separate` says yes just to the listed rows, and `best_fit` finds the nearest of them."""
    points = kind.draw(rng, kind.listed)
    packed = _listing(kind, points, rng)
    digests = _digests(packed)
    for flips, labels in enumerate(unpack(rng.choice(packed, _DECIDED_ROWS), len(points))):
        labels[rng.integers(len(points), size=flips // 2)] ^= True
        found = _call(vg.separate, kind.family, points, rng, labels)
        _agree(separable=bool(found), listed=_digests(pack(labels[None]))[0] in digests)
        assert found.verify()
    labels ^= below(rng, pick(rng, (3, 20)), len(points)) == 0
    fit = _call(vg.best_fit, kind.family, points, rng, labels)
    fewest = np.count_nonzero(unpack(packed, len(points)) != labels, axis=1).min()
    _agree(errors=fit.errors, fewest=int(fewest))


# Each check, and what a kind must have for it.
INVARIANTS = {
    "oracle": (oracle, "checked"),
    "symmetries": (symmetries, "counted"),
    "instructions": (instructions, "counted"),
    "kernels": (kernels, "vectors"),
    "deletion": (deletion, "vectors"),
    "methods": (methods, "vectors"),
    "frontier": (frontier, "vectors"),
    "subsets": (subsets, "counted"),
    "listing": (listing, "listed"),
    "deciding": (deciding, "listed"),
}


def pairs(kinds, names):
    """The kinds and checks that go together."""
    needs = {name: INVARIANTS[name][1] for name in names}
    return [(kind, name) for kind in kinds for name in names if getattr(KINDS[kind], needs[name])]


def check(kind, name, rng, backend):
    ignoring = warnings.catch_warnings(action="ignore", category=vg.RoundingWarning)
    with _instructions(backend), ignoring:
        INVARIANTS[name][0](KINDS[kind], rng)
