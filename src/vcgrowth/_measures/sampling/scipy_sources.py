"""SciPy's several kinds of distribution, each as one callable (rng, l) → X that pickles."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from vcgrowth._base.types import Array


def sampler_of(source: Any) -> Callable[[Generator, int], Array] | None:
    """None if the source is no distribution."""
    if hasattr(source, "rvs"):
        if callable(source):
            source = _frozen(source)
        if not hasattr(source, "dist"):
            return partial(_sample_multivariate, source)
        # Arrays of parameters give independent columns, as in norm(loc=[0, 0]), unless one
        # parameter is itself a vector, as in poisson_binom. One variate shows which.
        shape = np.shape(source.rvs(random_state=np.random.default_rng(0)))
        return partial(_sample_univariate, source, shape)
    if hasattr(source, "icdf") and hasattr(source, "sample"):
        return partial(_sample_random_variable, source)
    if hasattr(source, "resample") and hasattr(source, "covariance"):
        return partial(_sample_kernel_density, source)
    return None


def _frozen(source: Any) -> Any:
    """A distribution that the user built, such as `rv_histogram`, has no parameters to be given."""
    is_scipys = getattr(sys.modules.get("scipy.stats"), str(getattr(source, "name", "")), None)
    if isinstance(source, type) or is_scipys is source or getattr(source, "numargs", None) != 0:
        raise ValueError(
            "source must be a frozen distribution, such as scipy.stats.norm() with its "
            f"parentheses, not {getattr(source, '__name__', type(source).__name__)}"
        )
    return _Whole(source)


class _Whole:
    """Its `rvs` alone. SciPy's `freeze` calls the constructor again, which a subclass may fail."""

    def __init__(self, distribution: Any) -> None:
        self.rvs = distribution.rvs


def _sample_univariate(source: Any, shape: tuple[int, ...], rng: Generator, size: int) -> Array:
    return source.rvs(size=(size, *shape), random_state=rng)


def _sample_multivariate(source: Any, rng: Generator, size: int) -> Array:
    values = np.asarray(source.rvs(size=size, random_state=rng))
    # Multivariate distributions drop the axis of a single point.
    return values.reshape(1, -1) if size == 1 and values.ndim < 2 else values


def _sample_random_variable(variable: Any, rng: Generator, size: int) -> Array:
    return variable.sample(size, rng=rng)


def _sample_kernel_density(density: Any, rng: Generator, size: int) -> Array:
    return density.resample(size, rng).T
