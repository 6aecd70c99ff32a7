"""The number of chambers: reduce the vectors, then take the cheapest exact method for each part."""

import dataclasses
import hashlib
import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from vcgrowth._algorithms.linear.count.deletion_restriction import (
    count_by_recursion,
    recursion_steps,
)
from vcgrowth._algorithms.linear.count.gale_dual import count_by_dual, dual_steps
from vcgrowth._algorithms.linear.count.knuth_estimate import (
    ordered_summands,
    path_steps,
    sample_counts,
)
from vcgrowth._algorithms.linear.exhaustive import count_exhaustively
from vcgrowth._algorithms.linear.lp import count_by_lp
from vcgrowth._algorithms.linear.matroid import direct_summands, distinct_lines, in_own_basis
from vcgrowth._algorithms.linear.symmetry.detection import MAX_RANK, find_symmetry
from vcgrowth._algorithms.linear.symmetry.orbits_of_flats import count_by_orbits
from vcgrowth._base.limits import TooLargeError
from vcgrowth._base.types import Integers
from vcgrowth._exact.costs import pass_steps
from vcgrowth._exact.primes import minor_bits
from vcgrowth._exact.rank import primitive
from vcgrowth._work import Work

ESTIMATE_INSTEAD = "Use estimate_count for an estimate with an interval."

# Below this, looking for a better way takes longer than it could save.
_BRIEF_STEPS = 10**6
_LONG_STEPS = 10**10
_PILOT_PATHS = 16
_PILOT_STEPS = 10**9


class _Plan(NamedTuple):
    steps: float
    run: Callable[[], int]


def count_chambers(vectors: Integers, work: Work, method: str = "auto") -> int:
    """The sign patterns without zeros of w·v over the rows v, which are nonzero."""
    what = f"counting exactly on {len(vectors)} points with {vectors.shape[1]} parameters"
    work = work.metered(what, ESTIMATE_INSTEAD)
    if method == "lp":
        return count_by_lp(vectors, work, partial(price_with_ties, vectors, work))
    if method == "exhaustive":
        return count_exhaustively(vectors, work)
    plans = plan_count(vectors, work, method)
    work.require(sum(plan.steps for plan in plans), what.capitalize(), ESTIMATE_INSTEAD)
    return math.prod(plan.run() for plan in plans)


def price_with_ties(vectors: Integers, work: Work, steps: int, most: int) -> int:
    """The price of visiting every chamber, if it is `steps` for the `most` of general position.

    Where that is beyond the budget, a count with a part of the budget may show far fewer chambers.
    """
    if work.budget is None or work.affords(steps):
        return steps
    brief = dataclasses.replace(work.local(), budget=min(work.budget // 2, _LONG_STEPS), meter=None)
    with suppress(TooLargeError):
        return steps * count_chambers(vectors, brief) // most
    return steps


def count_steps(vectors: Integers, work: Work) -> float:
    return sum(plan.steps for plan in plan_count(vectors, work.local()))


def plan_count(vectors: Integers, work: Work, method: str = "auto") -> list[_Plan]:
    """A plan for each factor of the count."""
    work.spend(2 * pass_steps(vectors))
    lines = distinct_lines(vectors)
    if min(lines.shape) <= 2:
        return [_known(max(2 * len(lines), 1))]
    alone, parts = direct_summands(lines, work, partial(_refuse_high_rank, work))
    return [_known(2**alone), *(_plan_part(part, work, method) for part in parts)]


def _refuse_high_rank(work: Work, size: int, rank: int) -> None:
    """Beyond the reach of symmetry and of any recursion, only few dependences can help."""
    if rank > MAX_RANK and size > rank + 1:
        steps = min(recursion_steps(size, rank), dual_steps(size, rank))
        work.require(steps, f"Counting exactly on {size} points of rank {rank}", ESTIMATE_INSTEAD)


def _known(count: int) -> _Plan:
    return _Plan(0, lambda: count)


def _plan_part(vectors: Integers, work: Work, method: str) -> _Plan:
    size, rank = vectors.shape
    if rank == 2:
        return _known(2 * size)
    if size == rank + 1:
        # One dependence among all the vectors rules out one labelling and its complement.
        return _known(2**size - 2)
    name = _digest(vectors) if work.journal else ""
    if method == "symmetry":
        return min(_plans_by_orbits(vectors, work, name, math.inf), key=_cost)
    steps: float = recursion_steps(size, rank)
    plans = [_plan_by_recursion(vectors, work, name, steps)]
    if dual_steps(size, rank) < steps:
        steps = dual_steps(size, rank)
        plans.append(_Plan(steps, partial(count_by_dual, vectors, work, f"dual {name}")))
    if method == "auto" and steps > _BRIEF_STEPS:
        plans += _plans_by_orbits(vectors, work, name, steps)
    steps = min(plan.steps for plan in plans)
    if steps > _LONG_STEPS or not work.affords(steps):
        plans.append(_plan_by_recursion(vectors, work, name, _piloted_steps(vectors, work)))
    return min(plans, key=_cost)


def _cost(plan: _Plan) -> float:
    return plan.steps


def _plan_by_recursion(vectors: Integers, work: Work, name: str, steps: float) -> _Plan:
    def run() -> int:
        plain = in_own_basis(primitive(vectors), work) if steps > _BRIEF_STEPS else vectors
        return count_by_recursion(plain, steps, work, f"recursion {name}")

    return _Plan(steps, run)


def _plans_by_orbits(vectors: Integers, work: Work, name: str, to_beat: float) -> list[_Plan]:
    """The vectors' lengths do not matter to the count, but can reveal or hide a symmetry."""
    versions = {"orbits": vectors}
    if not np.array_equal(shortest := primitive(vectors), vectors):
        versions["primitive orbits"] = shortest
    return [
        _Plan(found.steps, partial(count_by_orbits, version, found, work, f"{stage} {name}"))
        for stage, version in versions.items()
        if (found := find_symmetry(version, work, to_beat))
    ]


def _piloted_steps(vectors: Integers, work: Work) -> float:
    """The recursion's work from a rough estimate of the count, for very degenerate sets."""
    walking = _PILOT_PATHS * path_steps(*vectors.shape)
    if walking > _PILOT_STEPS or 4 * vectors.size * minor_bits(vectors) > _PILOT_STEPS:
        return math.inf
    work = dataclasses.replace(work.local(), budget=None)
    whole = ordered_summands(vectors, work)
    bits = sample_counts(whole, _PILOT_PATHS, 0, work).bits
    # Ties make a leaf several times as dear, and the largest path errs on the safe side.
    return 2 ** (math.ceil(np.max(bits)) + 2)


def _digest(vectors: Integers) -> str:
    """Names a checkpoint's stage, so that results are reused only for these very vectors."""
    text = f"{vectors.shape} " + ",".join(map(hex, vectors.ravel().tolist()))
    return hashlib.sha256(text.encode()).hexdigest()[:32]
