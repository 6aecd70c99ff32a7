"""Several families on one data set: their capacity, their fit and their guarantee."""

import dataclasses
import math
import time
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from vcgrowth._base import checks
from vcgrowth._base.types import Floats, Seed
from vcgrowth._comparison.measuring import Setting, measure
from vcgrowth._comparison.result import Comparison
from vcgrowth._families.estimator import as_family
from vcgrowth._families.protocol.family import Family, is_model
from vcgrowth._measures.sampling.sources import read_sizes
from vcgrowth._points import read_labels, read_points
from vcgrowth._rounding import warn_about_families
from vcgrowth._work import Progress, plan_work
from vcgrowth._work.parts import one_bar, part_of
from vcgrowth._work.seeds import root_seed

DEFAULT_SECONDS = 10

_LONGEST_SECONDS = 10**9
_DEFAULT_SIZES = 10


def compare(
    families: Iterable[Family] | Mapping[str, Family],
    X: Any,
    y: Any = None,
    *,
    eta: float = 0.05,
    sizes: Any = None,
    confidence: float = 0.95,
    time_limit: float = DEFAULT_SECONDS,
    rng: Seed = 0,
    floats: Floats = "auto",
    workers: int | None = None,
    progress: Progress = False,
) -> Comparison:
    """Measure each family's capacity on the points and, with labels, its fit and guarantee.

    A family that is too costly or does not apply gets bounds or a reason, and the rest finish.

    Parameters
    ----------
    families : iterable of Family, or a mapping from names to them
        A scikit-learn classifier stands for its `Estimator`.
    X : array_like of shape (l, m) or (l,)
    y : array_like of shape (l,), optional
        Bools, 0/1, ±1, or two distinct values of which the greater is label 1.
    eta : float
        The probability that any of the risk bounds fails. It is split evenly among the families.
    sizes : int or sequence of int, optional
        The sizes for the growth and entropy curves. By default, ten from 2 to l.
    confidence : float
        The level of the intervals of estimates.
    time_limit : float
        The seconds for each family. They also set its budget, at 10^9 steps a second.
    rng : int or numpy.random.Generator, optional
    floats, workers, progress
        As in `count`.

    Returns
    -------
    Comparison

    References
    ----------
    .. [1] Vapnik, "Statistical Learning Theory", Wiley, 1998.

    Examples
    --------
    >>> import vcgrowth as vg
    >>> X = range(200)
    >>> table = vg.compare([vg.Thresholds(), vg.Intervals()], X, [50 < x < 90 for x in X])
    >>> [row.errors for row in table.rows], table.best
    ([39, 0], Intervals(k=1))
    """
    start = time.monotonic()
    named, points = _named(families), read_points(X, floats)
    if not len(points):
        raise ValueError("X must hold at least one point to compare families on, not none")
    labels = None if y is None else read_labels(y, len(points))
    eta = checks.proportion("eta", eta)
    setting = Setting(
        points,
        labels,
        # Rounded down, so that the shares sum to no more than η.
        eta=math.nextafter(eta / len(named), 0),
        sizes=_sizes(sizes, len(points)),
        confidence=checks.proportion("confidence", confidence),
        seconds=min(checks.positive("time_limit", time_limit), _LONGEST_SECONDS),
        seed=root_seed(rng),
    )
    with one_bar(plan_work(workers=workers, progress=progress), "Comparing") as work:
        rows = []
        for index, (name, family) in enumerate(named):
            # The time to read the points comes out of the first family's.
            end = (time.monotonic() if index else start) + setting.seconds
            own = dataclasses.replace(part_of(work, index, len(named)), deadline=end)
            rows.append(measure(name, family, setting, own))
    warn_about_families((family for _, family in named), points, X)
    ones: Any = [] if labels is None else np.asarray(y).reshape(-1)[labels]
    return Comparison(
        rows,
        points=len(points),
        distinct=len(points.distinct[0]),
        dim=points.dim,
        eta=None if labels is None else eta,
        confidence=setting.confidence,
        columns=None if points.names is None else [str(name) for name in points.names],
        label=None if getattr(y, "name", None) is None else str(y.name),
        positive=str(ones[0]) if len(ones) else None,
    )


def _named(families: Any) -> list[tuple[str, Family]]:
    if isinstance(families, Mapping):
        named = [(str(name), as_family(family)) for name, family in families.items()]
    else:
        several = isinstance(families, Iterable) and not isinstance(families, str)
        # An ensemble of scikit-learn iterates over its members.
        listed = families if several and not is_model(families) else [families]
        named = [(repr(family), family) for family in map(as_family, listed)]
    if not named:
        raise ValueError("families must hold at least one family, not none")
    return named


def _sizes(sizes: Any, points: int) -> list[int]:
    if sizes is None:
        sizes = np.geomspace(min(2, points), points, _DEFAULT_SIZES).round()
    rising = sorted(set(read_sizes(sizes, minimum=1)))
    if rising[-1] > points:
        raise ValueError(f"sizes must be at most the {points} points of X, not {rising[-1]}")
    return rising
