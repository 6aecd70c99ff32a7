"""Gordan's theorem: either some w has a·w > 0 for all signed rows a, or they cancel positively.

Floating point proposes one of the two, in about n·r² steps. Where the proposal fails its check, an
exact dual simplex method goes on from there, at three r × r systems a pivot.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vcgrowth._algorithms.linear.separate.circuits import first_circuit
from vcgrowth._algorithms.linear.separate.halfspaces import Halfspaces
from vcgrowth._algorithms.linear.separate.lawson_hanson import NEARLY_DEGENERATE, Proposer
from vcgrowth._base.types import Indices, Integers, Labels
from vcgrowth._exact.linear_systems import reduced, solve_square, solving_steps
from vcgrowth._exact.primes import minor_bits
from vcgrowth._exact.rank import find_basis
from vcgrowth._work import Work

_BRIEF_STEPS = 10**6


class Separator(NamedTuple):
    """w·v > 0 where the label is 1, and w·v < 0 elsewhere."""

    weights: list[int]


class Dependence(NamedTuple):
    """A circuit, in order, and positive m with Σ m·s·v = 0, where s = ±1 is the label."""

    rows: Indices
    multipliers: list[int]


def solve(vectors: Integers, labels: Labels, work: Work) -> Separator | Dependence:
    """Decide exactly whether some w gives these nonzero rows these signs."""
    size, width = vectors.shape
    if not size:
        return Separator([0] * width)
    # A low rank takes far less than this, so a long run is admitted sooner, and left to the meter.
    steps = 2 * size * width * min(size, width)
    steps = max(steps // 8, min(steps, _BRIEF_STEPS))
    work.require(steps, f"Separating {size} points in {width} dimensions")
    work = work.metered(f"separating {size} points in {width} dimensions")
    halfspaces = Halfspaces(vectors, labels, work)
    proposer = Proposer(halfspaces, work)
    previous = np.empty(0, dtype=np.intp)
    for _ in range(width):
        weights, support = proposer.propose()
        if halfspaces.hold(weights):
            return Separator(halfspaces.shortened(weights))
        circuit = first_circuit(halfspaces.rows(support), work)
        if circuit is not None and min(circuit[1]) > 0:
            return Dependence(support[circuit[0]], circuit[1])
        if circuit is not None or np.array_equal(support, previous):
            break
        proposer.precondition(support)
        previous = support
    return solve_by_pivots(halfspaces, proposer.tightest_first(), work)


def solve_by_pivots(halfspaces: Halfspaces, order: Indices, work: Work) -> Separator | Dependence:
    """The dual simplex method on row·w ≥ 1, from the earliest independent rows in `order`.

    It minimises the sum of those first rows, and then each of them in turn. Every pivot raises
    that list lexicographically, so no basis comes back.
    """
    ordered = halfspaces.rows(order)
    start = find_basis(ordered, work)
    basis, columns = order[start.rows], start.columns
    square = ordered[np.ix_(start.rows, columns)].astype(object)
    objectives = np.vstack([square.sum(axis=0), square])
    ones, weights = np.ones(start.rank, dtype=np.int64), np.zeros(ordered.shape[1], dtype=object)
    pivot_steps = 3 * solving_steps(start.rank, minor_bits(square)) + ordered.size
    spent = 0
    while True:
        spent += pivot_steps
        work.require(spent, NEARLY_DEGENERATE)
        weights[columns] = solve_square(square, ones, work)[0]
        entering = halfspaces.worst(weights.tolist())
        if entering is None:
            return Separator(halfspaces.shortened(weights.tolist()))
        row = halfspaces.rows(np.array([entering]))[0, columns]
        shares, denominator = solve_square(square.T, row, work)
        if max(shares) <= 0:
            terms = zip([*basis, entering], [*(-s for s in shares), denominator], strict=True)
            rows, multipliers = zip(*sorted(term for term in terms if term[1]), strict=True)
            return Dependence(np.array(rows, dtype=np.intp), reduced(list(multipliers)))
        leaving = _ratio_test(shares, (solve_square(square.T, c, work)[0] for c in objectives))
        basis[leaving], square[leaving] = entering, row


def _ratio_test(shares: list[int], duals: Iterator[list[int]]) -> int:
    """The place with a positive share where dual / share is least; later duals break ties."""
    places = [place for place, share in enumerate(shares) if share > 0]
    while len(places) > 1:
        dual, best = next(duals), places[0]
        for place in places:
            if dual[place] * shares[best] < dual[best] * shares[place]:
                best = place
        places = [p for p in places if dual[p] * shares[best] == dual[best] * shares[p]]
    return places[0]
