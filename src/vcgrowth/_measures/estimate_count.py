"""An estimate of the number of dichotomies, where counting them is out of reach."""

import math
import warnings
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

from vcgrowth._base import checks
from vcgrowth._base.limits import DEFAULT_BUDGET, require_memory
from vcgrowth._base.results import Result
from vcgrowth._base.types import Floats, Seed
from vcgrowth._base.unbiased import bits_at_most
from vcgrowth._families.protocol.family import Family, trace_for
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._measures.identity import identity
from vcgrowth._rounding import warn_about_counts
from vcgrowth._work import Checkpoint, Progress, Work, plan_work
from vcgrowth._work.seeds import generator_for, resumable_seed, root_seed

_LEAST_EFFECTIVE_SAMPLES = 20

# By default, enough samples for a standard error of 1%, within about 30 seconds of one core.
_PILOT_SAMPLES = 200
_WANTED_ERROR = 0.01
_FEWEST_SAMPLES, _USUAL_SAMPLES, _MOST_SAMPLES = 30, 1000, 100_000
_USUAL_STEPS = 3 * 10**10


@dataclass(frozen=True, repr=False, eq=False)
class CountEstimate(Result):
    """log₂ Δ with a confidence interval, all in bits.

    Attributes
    ----------
    log2 : float
        log₂ of an unbiased estimate of Δ.
    low, high : float
        The interval.
    upper : float
        A proved upper bound.
    reliable : bool
        False if the samples are few or uneven, so that `log2` is rough and probably too low.
    samples, effective_samples
        How many were drawn, and how many equal ones they are worth.
    exact : bool
        True if the family has no estimator, and Δ was counted.
    proved : bool
        Whether the interval holds at its confidence on every input, with no assumption.
    """

    log2: float
    low: float
    high: float
    upper: float
    reliable: bool
    confidence: float
    samples: int
    effective_samples: float
    exact: bool = False
    proved: bool = False


def estimate_count(
    family: Family,
    X: Any,
    *,
    samples: int | None = None,
    confidence: float = 0.95,
    rng: Seed = None,
    floats: Floats = "auto",
    budget: float | None = DEFAULT_BUDGET,
    workers: int | None = None,
    progress: Progress = False,
    executor: Executor | None = None,
    checkpoint: Checkpoint = None,
) -> CountEstimate:
    """Estimate Δ from random paths down the tree that `count` would walk in full.

    The interval holds on every input.

    Parameters
    ----------
    samples : int, optional
        The number of paths; the interval narrows with its square root. By default, a trial run
        chooses up to 100,000.
    confidence : float
    rng : None, int or numpy.random.Generator
    family, X, floats, budget, workers, progress, executor, checkpoint
        As for `count`.

    Warns
    -----
    UserWarning
        If the result is not `reliable`.

    References
    ----------
    .. [1] Knuth, "Estimating the efficiency of backtrack programs", Math. Comp. 29 (1975).

    Examples
    --------
    >>> import itertools, vcgrowth as vg
    >>> cube = list(itertools.product([0, 1], repeat=9))
    >>> round(vg.estimate_count(vg.Hyperplanes(), cube, rng=0).log2, 1)
    57.0
    """
    if samples is not None:
        samples = checks.whole("samples", samples, 1)
        require_memory(100 * samples, f"Keeping {samples} samples", "Lower samples.")
    confidence = checks.proportion("confidence", confidence)
    trace = trace_for(family, X, floats)
    if not family.exact:
        raise ValueError(f"{family!r} gives only lower bounds, so its Δ cannot be estimated")
    work = plan_work(
        workers=workers,
        progress=progress,
        executor=executor,
        checkpoint=checkpoint,
        budget=budget,
        identity=identity(
            "estimate_count", family, points=trace.points.fingerprint, samples=samples
        ),
    )
    warn_about_counts(trace, X)
    seed = resumable_seed(rng, work)
    if not family._abilities.estimates:
        total = trace.count(work)
        counted, upper = math.log2(total), bits_at_most(total)
        return CountEstimate(counted, counted, counted, upper, True, confidence, 0, 0.0, True, True)
    if samples is None:
        samples = _samples_needed(trace, seed, work)
        if work.journal:
            samples = int(work.journal.remember("samples", samples))
    estimate = estimate_from_paths(trace, samples, confidence, seed, work)
    if not estimate.reliable:
        warnings.warn(
            f"the {samples} samples are too few or too uneven, worth only "
            f"{estimate.effective_samples:.1f} equal ones; the estimate is rough. Raise samples.",
            stacklevel=2,
        )
    return estimate


def _samples_needed(trace: Trace, seed: int, work: Work) -> int:
    """Judge by paths that are then discarded, since stopping on the result would bias it."""
    steps = min(_USUAL_STEPS, (work.budget or math.inf) / 2)
    most = int(min(steps // max(trace.sample_steps(), 1), _MOST_SAMPLES))
    if most <= _USUAL_SAMPLES:
        return max(most, _FEWEST_SAMPLES)
    pilot = trace.sample_counts(_PILOT_SAMPLES, root_seed(generator_for(seed)), work.local())
    relative_variance = _PILOT_SAMPLES / max(pilot.effective_samples, 1) - 1
    # A path as heavy as its bound must be ruled out too, which takes about 4 samples a share.
    room = 2 ** min(math.log2(trace.count_bound(work)) - pilot.log2_mean, 50)
    wanted = relative_variance / _WANTED_ERROR**2 + 4 * room / _WANTED_ERROR
    return min(max(math.ceil(wanted), _USUAL_SAMPLES), most)


def estimate_from_paths(
    trace: Trace, samples: int, confidence: float, seed: int, work: Work
) -> CountEstimate:
    """For a family that has an estimator."""
    estimates, tail = trace.sample_counts(samples, seed, work), (1 - confidence) / 2
    upper, effective = bits_at_most(trace.count_bound(work)), estimates.effective_samples
    bits = min(max(estimates.log2_mean, 0.0), upper)
    low = min(estimates.lower_limit(tail), bits)
    high = max(trace.upper_limit(estimates, tail, seed, work), bits)
    reliable = effective >= _LEAST_EFFECTIVE_SAMPLES
    return CountEstimate(
        bits, low, high, upper, reliable, confidence, samples, effective, proved=True
    )
