"""An estimate of the number of dichotomies, where counting them is out of reach."""

import math
import warnings
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from vcgrowth._base import checks
from vcgrowth._base.limits import DEFAULT_BUDGET, require_memory
from vcgrowth._base.results import Result
from vcgrowth._base.types import Array, Floats, Seed
from vcgrowth._families.protocol.family import Family, trace_for
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._measures.identity import identity
from vcgrowth._work import Checkpoint, Progress, Work, plan_work
from vcgrowth._work.seeds import generator_for, resumable_seed, root_seed

_LEAST_EFFECTIVE_SAMPLES = 20

# By default, enough samples for a standard error of 1%, within about 20 seconds of one core.
_PILOT_SAMPLES = 200
_WANTED_ERROR = 0.01
_LEAST_SAMPLES, _MOST_SAMPLES = 1000, 100_000
_USUAL_STEPS = 2 * 10**10


@dataclass(frozen=True, repr=False, eq=False)
class CountEstimate(Result):
    """log₂ Δ with a confidence interval, all in bits.

    Attributes
    ----------
    log2 : float
        log₂ of an unbiased estimate of Δ.
    low, high : float
        The interval. Where it is not `reliable`, it widens to limits that need no assumption:
        Markov's below and `upper` above.
    upper : float
        A proved upper bound.
    reliable : bool
        False if the samples are too few or too uneven for their spread to be trusted.
    samples, effective_samples
        How many were drawn, and how many equal ones they are worth.
    exact : bool
        True if the family has no estimator, and Δ was counted.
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

    Parameters
    ----------
    samples : int, optional
        The number of paths; the interval narrows with its square root. By default, a trial run
        chooses from 1000 to 100,000.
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
    seed = resumable_seed(rng, work)
    if not family._abilities.estimates:
        total = trace.count(work)
        counted, upper = math.log2(total), _bits_at_most(total)
        return CountEstimate(counted, counted, counted, upper, True, confidence, 0, 0.0, True)
    if samples is None:
        samples = _samples_needed(trace, seed, work)
        if work.journal:
            samples = int(work.journal.remember("samples", samples))
    bits = trace.sample_counts(samples, seed, work)
    bound = trace.upper_bound(work.local())(len(trace))
    estimate = summarise(bits, _bits_at_most(bound), confidence)
    if not estimate.reliable:
        warnings.warn(
            f"the {samples} samples are too few or too uneven, worth only "
            f"{estimate.effective_samples:.1f} equal ones; the interval is widened. Raise samples.",
            stacklevel=2,
        )
    return estimate


def _bits_at_most(count: int) -> float:
    """log₂, rounded up unless it is whole."""
    bits = math.log2(count)
    return bits if count.bit_count() == 1 else math.nextafter(bits, math.inf)


def _samples_needed(trace: Trace, seed: int, work: Work) -> int:
    """Judge by paths that are then discarded, since stopping on the result would bias it."""
    most = int(min(_USUAL_STEPS // max(trace.sample_steps(), 1), _MOST_SAMPLES))
    if most <= _LEAST_SAMPLES:
        return _LEAST_SAMPLES
    pilot_seed = root_seed(generator_for(seed))
    pilot = trace.sample_counts(_PILOT_SAMPLES, pilot_seed, work.local())
    relative_variance = _PILOT_SAMPLES / max(summarise(pilot, 0, 0.5).effective_samples, 1) - 1
    return min(max(math.ceil(relative_variance / _WANTED_ERROR**2), _LEAST_SAMPLES), most)


def summarise(log2_samples: Array, upper_bits: float, confidence: float) -> CountEstimate:
    """Average unbiased estimates of Δ, given as their logarithms."""
    from scipy.special import stdtrit

    samples, tail = len(log2_samples), (1 - confidence) / 2
    top = float(log2_samples.max())
    if top == -math.inf:
        return CountEstimate(0.0, 0.0, upper_bits, upper_bits, False, confidence, samples, 0.0)
    weights = np.exp2(log2_samples - top)
    mean = float(weights.mean())
    effective = float(weights.sum() ** 2 / (weights**2).sum())
    low, high = mean * tail, math.inf
    if reliable := effective >= _LEAST_EFFECTIVE_SAMPLES:
        spread = float(stdtrit(effective - 1, 1 - tail) * weights.std(ddof=1)) / math.sqrt(samples)
        # Paths as rare as this may not have shown up. Count them as 0 for the lower limit, and as
        # the heaviest seen for the upper, so that equal samples never give an interval of no width.
        unseen = -math.log(tail) / samples
        low, high = max(low, mean - spread - unseen * mean), mean + spread + unseen

    def bits(weight: float) -> float:
        return min(max(top + math.log2(weight), 0.0), upper_bits)

    return CountEstimate(
        bits(mean), bits(low), bits(high), upper_bits, reliable, confidence, samples, effective
    )
