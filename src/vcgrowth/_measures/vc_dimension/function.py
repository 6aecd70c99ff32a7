"""The VC dimension of a family on a source."""

import bisect
import math
from contextlib import suppress
from typing import Any

import numpy as np

from vcgrowth._base import checks
from vcgrowth._base.limits import DEFAULT_BUDGET, TooLargeError
from vcgrowth._base.types import Floats, Seed
from vcgrowth._families.protocol.family import Family
from vcgrowth._kernels.control import Stopped
from vcgrowth._measures.sampling.sources import DataSet, Source, source_for
from vcgrowth._measures.vc_dimension.result import VCDimension
from vcgrowth._measures.vc_dimension.search import ShatterSearch
from vcgrowth._rounding import warn_about_shattering
from vcgrowth._work import Progress, Work, plan_work
from vcgrowth._work.parts import against_the_clock
from vcgrowth._work.seeds import generator_for, root_seed

_POOL_POINTS = 1024

# The size of the samples to ask a sampler for, unless the family's capacity is known.
_SMALL_SAMPLE = 12

# Past this size, a bound on Δ is not searched for the first size at which it is below 2^l.
_LONGEST_SCAN = 2**14


def vc_dimension(
    family: Family,
    source: Any,
    *,
    time_limit: float | None = 30,
    rng: Seed = 0,
    floats: Floats = "auto",
    budget: float | None = DEFAULT_BUDGET,
    workers: int | None = None,
    progress: Progress = False,
) -> VCDimension:
    """Find the largest set of a source's points that a family shatters.

    Parameters
    ----------
    family : Family
    source : array_like, frozen scipy.stats distribution, or callable (rng, l) → X
        On a data set, the search can prove both bounds. Otherwise it runs among drawn points, and
        the upper bound comes from theory.
    time_limit : float or None
        The seconds after which to return the bounds reached. None lifts the limit.
    rng : int or numpy.random.Generator, optional
        It guides the search. The bounds are proved whatever it is.
    floats : {"auto", "decimal", "binary"}
        The exact number that a float stands for.
    budget : float or None
        The most steps, each about a nanosecond of one core, for one count. The search returns the
        bounds reached when it needs a larger one.
    workers, progress
        As in `count`. Progress is the share of the time limit that is used.

    Returns
    -------
    VCDimension

    References
    ----------
    .. [1] Vapnik and Chervonenkis, "On the uniform convergence of relative frequencies of events to
       their probabilities", Theory Probab. Appl. 16 (1971), 264–280.
    .. [2] Coudert, Csikós, Ducoffe and Viennot, "Practical computation of graph VC-dimension", SEA
       2024, arXiv:2405.07588.

    Examples
    --------
    >>> import vcgrowth as vg
    >>> vg.vc_dimension(vg.Intervals(k=2), [3, 1, 4, 1, 5, 9, 2, 6]).value
    4
    """
    seconds = math.inf if time_limit is None else checks.positive("time_limit", time_limit)
    origin = source_for(family, source, floats)
    work = plan_work(workers=workers, progress=progress, budget=budget)
    found = largest_shattered_set(origin, seconds, root_seed(rng), work)
    warn_about_shattering(origin, found.rows, source)
    return found


def largest_shattered_set(origin: Source, seconds: float, seed: int, work: Work) -> VCDimension:
    """`vc_dimension` on checked arguments."""
    family, capacity = origin.family, origin.family.capacity(origin.dim)
    pool = origin.pool(generator_for(seed), _pool_sizes(origin, capacity), _POOL_POINTS)
    firsts = pool.points.distinct[0]
    data = isinstance(origin, DataSet)

    upper = min(_size_limit(origin, len(firsts) if data else math.inf, work), _or_inf(capacity))
    with against_the_clock(work, seconds, "Searching") as timed:
        search = ShatterSearch(pool.distinct(), int(min(upper, len(firsts))), seed, timed)
        with suppress(Stopped, TooLargeError):
            search.run(prove=data and family.exact)
    rows = np.sort(firsts[search.rows])
    return VCDimension(
        lower=len(rows),
        upper=search.upper if data and family.exact else upper,
        witness=pool.points.for_user(rows),
        rows=rows if data else None,
        capacity=capacity,
        family=repr(family),
        source=origin.kind,
    )


def _or_inf(number: int | None) -> float:
    return math.inf if number is None else number


def _pool_sizes(source: Source, capacity: int | None) -> list[int]:
    if isinstance(source, DataSet):
        return []
    source.check_size(capacity or 0)
    return [capacity or _SMALL_SAMPLE]


def _size_limit(source: Source, available: float, work: Work) -> float:
    """The size that no shattered set passes: one less than any l with a bound on Δ below 2^l."""
    bound = source.upper_bound(work)
    size = 1
    while size <= min(2 * available, _LONGEST_SCAN):
        if bound(size) < 1 << size:
            falls_short = bisect.bisect(range(size), False, key=lambda l: bound(l) < 1 << l)
            return min(falls_short - 1, available)
        size *= 2
    return available
