"""Whitney numbers: split the vectors into direct summands, and take the cheapest method for each.

The polynomials Σ W_k·t^k of the summands multiply.
"""

import hashlib
import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from flint import fmpz_poly

from vcgrowth._algorithms.linear.count.deletion_restriction import recursion_steps
from vcgrowth._algorithms.linear.count.gale_dual import dual_steps
from vcgrowth._algorithms.linear.count.plans import BRIEF_STEPS
from vcgrowth._algorithms.linear.frontier.preparation import within_reach
from vcgrowth._algorithms.linear.symmetry.detection import MAX_RANK, Symmetry
from vcgrowth._algorithms.linear.symmetry.orbits_of_flats import whitney_by_orbits
from vcgrowth._algorithms.linear.whitney.broken_circuits import walk_steps, whitney_by_walk
from vcgrowth._algorithms.linear.whitney.configuration import Configuration
from vcgrowth._algorithms.linear.whitney.flow_polynomial import flow_steps, whitney_by_dual
from vcgrowth._algorithms.linear.whitney.identities import uniform_numbers, with_last
from vcgrowth._work import Work
from vcgrowth._work.parts import one_bar, part_of

WHITNEY_METHODS = ("auto", "recursion", "symmetry")


class _Plan(NamedTuple):
    steps: float
    run: Callable[[], list[int]]


def find_whitney_numbers(vectors: Configuration, work: Work, method: str = "auto") -> list[int]:
    """W_0 … W_r of the hyperplanes w·v = 0, for vectors of rank r."""
    what = f"counting exactly on {vectors.size} points with {vectors.width} parameters"
    work = work.metered(what)
    alone, parts = vectors.summands(work, partial(_refuse_high_rank, work))
    with one_bar(work, "Counting") as shown:
        plans = [
            _plan_part(part, part_of(shown, index, len(parts)), method)
            for index, part in enumerate(parts)
        ]
        work.require(sum(plan.steps for plan in plans), what.capitalize())
        product = math.prod((fmpz_poly(plan.run()) for plan in plans), start=fmpz_poly([1]))
    return [int(number) for number in (product * fmpz_poly([1, 1]) ** alone).coeffs()]


def _refuse_high_rank(work: Work, size: int, rank: int) -> None:
    if rank > MAX_RANK and size > rank + 1 and not within_reach(size, rank):
        steps = min(recursion_steps(size, rank), flow_steps(size, rank))
        work.require(steps, f"Counting exactly on {size} points of rank {rank}")


def _plan_part(vectors: Configuration, work: Work, method: str) -> _Plan:
    size, rank = vectors.size, vectors.width
    if rank == 2 or size == rank + 1:
        return _Plan(0, partial(uniform_numbers, size, rank))
    name = _digest(vectors) if work.journal else ""
    plans, steps = [], math.inf
    if method != "symmetry":
        by_dual = partial(whitney_by_dual, vectors, work, f"flows {name}")
        plans = [_Plan(flow_steps(size, rank), by_dual), _plan_by_walk(vectors, work, name)]
        steps = min(plan.steps for plan in plans)
    if method != "recursion" and steps > BRIEF_STEPS:
        plans += [
            # The sum over the covers adds up to about half to what the count takes.
            _Plan(found.steps * 3 // 2, partial(_by_orbits, found, work, f"{stage} {name}"))
            for stage, found in vectors.symmetries(work, steps).items()
        ]
    best = min(plans, key=lambda plan: plan.steps)
    if method == "auto" and (numbers := vectors.by_frontier(work, best.steps)):
        return _Plan(0, lambda: numbers)
    return best


def _plan_by_walk(vectors: Configuration, work: Work, name: str) -> _Plan:
    size, rank = vectors.size, vectors.width
    count = vectors.plan_count(part_of(work, 0, 2), f"leaves {name}")
    steps, general = walk_steps(size, rank), recursion_steps(size, rank)
    if count.steps < min(general, dual_steps(size, rank)):
        # A pilot has found that ties prune the tree.
        steps = steps * int(count.steps) // general
    walking = (steps, part_of(work, 1, 2), f"levels {name}")
    return _Plan(count.steps + steps, lambda: whitney_by_walk(vectors, count.run(), *walking))


def _by_orbits(symmetry: Symmetry, work: Work, stage: str) -> list[int]:
    return with_last(whitney_by_orbits(symmetry, work, stage))


def _digest(vectors: Configuration) -> str:
    """Names a checkpoint's stages, so that results are reused only for these very vectors."""
    text = ",".join(map(hex, [vectors.size, vectors.width, *vectors.numbers()]))
    return hashlib.sha256(text.encode()).hexdigest()[:32]
