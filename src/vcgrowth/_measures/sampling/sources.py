"""Where samples come from: a data set, a SciPy distribution, or a callable (rng, l) → X."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.random import Generator

from vcgrowth._base import checks
from vcgrowth._base.limits import MAX_POINTS, TooLargeError, require_memory
from vcgrowth._base.types import Array, Floats, Growth, Indices
from vcgrowth._families.protocol.family import Family, require_family, trace_for
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._measures.sampling.subsets import random_subsets
from vcgrowth._points import Points, read_points
from vcgrowth._work import Work

SourceKind: TypeAlias = Literal["data", "distribution", "sampler"]

_IDENTIFYING_POINTS = 256
_MOST_SIZES = 10**5


class Batch(NamedTuple):
    """Samples of one size: each row of `subsets` picks one from `trace`."""

    trace: Trace
    subsets: Indices


class Source:
    """Samples of points in R^dim that suit one family. It pickles if the user's object does."""

    kind: SourceKind
    family: Family
    dim: int

    def draw(self, rng: Generator, size: int) -> Trace:
        """One sample, with its points in the order drawn."""
        raise NotImplementedError

    def draw_batches(self, rng: Generator, size: int, samples: int) -> list[Batch]:
        """Independent samples, in as few batches as keep the meaning of each."""
        raise NotImplementedError

    def pool(self, rng: Generator, sizes: Sequence[int], total: int) -> Trace:
        """Points among which to search: all of a data set, or else at least `total` drawn ones."""
        raise NotImplementedError

    def fingerprint(self) -> str:
        """Text that ties a checkpoint to this source."""
        raise NotImplementedError

    def upper_bound(self, work: Work) -> Growth:
        """A proved bound on Δ for any sample, by its size."""
        return self.family.growth(self.dim)

    def check_size(self, size: int) -> None:
        """Raise ValueError unless samples of this size can be drawn."""
        raise NotImplementedError


class DataSet(Source):
    """Rows drawn without replacement."""

    kind = "data"

    def __init__(self, trace: Trace) -> None:
        self.trace, self.family, self.dim = trace, trace.family, trace.points.dim

    def draw(self, rng: Generator, size: int) -> Trace:
        return self.trace.take(rng.choice(len(self.trace), size, replace=False))

    def draw_batches(self, rng: Generator, size: int, samples: int) -> list[Batch]:
        return [Batch(self.trace, random_subsets(rng, len(self.trace), size, samples))]

    def pool(self, rng: Generator, sizes: Sequence[int], total: int) -> Trace:
        return self.trace

    def fingerprint(self) -> str:
        return self.trace.points.fingerprint()

    def upper_bound(self, work: Work) -> Growth:
        return self.trace.upper_bound(work.local())

    def check_size(self, size: int) -> None:
        if size > len(self.trace):
            raise ValueError(
                f"a sample of size {size} is larger than the data set, which has "
                f"{len(self.trace)} points; they are drawn without replacement"
            )


class Sampler(Source):
    """A callable (rng, l) → X. The points of one sample may depend on each other."""

    kind: SourceKind = "sampler"

    def __init__(
        self, family: Family, sample: Callable[[Generator, int], Any], floats: Floats, probe: int
    ) -> None:
        self.family, self._sample, self.floats, self._probe = family, sample, floats, probe
        self._example = self._read(sample(np.random.default_rng(0), probe), probe)
        self.dim = self._example.dim
        family._check(self._example)

    def draw(self, rng: Generator, size: int) -> Trace:
        return self.family._trace_on(self._draw(rng, size))

    def _draw(self, rng: Generator, size: int) -> Points:
        if size == 0:
            return self._example.take(slice(0))
        points = self._read(self._sample(rng, size), size)
        if points.dim != self.dim:
            raise ValueError(
                f"the {self.kind} must keep to one number of columns, but it returned "
                f"{self.dim} and then {points.dim}"
            )
        self.family._check(points)
        return points

    def draw_batches(self, rng: Generator, size: int, samples: int) -> list[Batch]:
        alike: dict[Any, list[Array]] = defaultdict(list)
        for points in self._draws(rng, size, samples):
            alike[points.values.dtype, points.reading].append(points.values)
        return [
            Batch(
                self.family._trace_on(Points(np.concatenate(parts), reading)),
                np.arange(len(parts) * size).reshape(len(parts), size),
            )
            for (_, reading), parts in alike.items()
        ]

    def pool(self, rng: Generator, sizes: Sequence[int], total: int) -> Trace:
        # Whole samples end to end, so that a search can begin with the sampler's own sets.
        self.check_size(sum(sizes))
        turns = -(-total // max(sum(sizes), 1))
        parts = [self._draw(rng, size) for _ in range(turns) for size in sizes]
        if len({part.values.dtype for part in parts}) > 1:
            return self.family._trace_on(Points(np.concatenate([part.exact() for part in parts])))
        return self.family._trace_on(Points(np.concatenate([p.values for p in parts]), self.floats))

    def fingerprint(self) -> str:
        # Code has no lasting name, but what it draws from a fixed seed tells it apart.
        samples = -(-_IDENTIFYING_POINTS // self._probe)
        batches = self.draw_batches(np.random.default_rng(0), self._probe, samples)
        return " ".join([self.kind, *(batch.trace.points.fingerprint() for batch in batches)])

    def check_size(self, size: int) -> None:
        require_memory(8 * size * self.dim, f"A sample of {size} points", "Choose smaller sizes.")

    def _draws(self, rng: Generator, size: int, samples: int) -> Iterable[Points]:
        return (self._draw(rng, size) for _ in range(samples))

    def _read(self, X: Any, size: int) -> Points:
        expected = f"asked for {size} points, the {self.kind} must return shape ({size}, m) or "
        expected += f"({size},)"
        try:
            points = read_points(X, self.floats)
        except ValueError as error:
            raise type(error)(f"{expected} of finite numbers, but: {error}") from error
        if len(points) != size:
            raise ValueError(f"{expected}, not {np.shape(X)}")
        # The callable may write its next sample into the same array.
        return Points(points.values.copy(), points._floats)


class Distribution(Sampler):
    """Independent points, so that many samples can be cut from one long draw."""

    kind = "distribution"

    def pool(self, rng: Generator, sizes: Sequence[int], total: int) -> Trace:
        return self.draw(rng, max(total, 2 * max(sizes)))

    def _draws(self, rng: Generator, size: int, samples: int) -> Iterable[Points]:
        values = self._draw(rng, size * samples).values
        return (Points(part, self.floats) for part in values.reshape(samples, size, self.dim))


def _sample_frozen(distribution: Any, rng: Generator, size: int) -> Array:
    if hasattr(distribution, "dist"):
        # Univariate. Arrays of parameters, as in norm(loc=[0, 0]), give independent columns.
        parameters = (*distribution.args, *distribution.kwds.values())
        shape = np.broadcast_shapes(*map(np.shape, parameters))
        return distribution.rvs(size=(size, *shape), random_state=rng)
    values = np.asarray(distribution.rvs(size=size, random_state=rng))
    # Multivariate distributions drop the axis of a single point.
    return values.reshape(1, -1) if size == 1 and values.ndim < 2 else values


def _sample_random_variable(variable: Any, rng: Generator, size: int) -> Array:
    return variable.sample(size, rng=rng)


def source_for(family: Family, source: Any, floats: Floats, sizes: Sequence[int] = ()) -> Source:
    """Check the first two arguments of a public function, and that `sizes` can be drawn."""
    require_family(family)
    checks.choice("floats", floats, get_args(Floats))
    probe = min((size for size in sizes if size), default=2)
    result: Source
    if hasattr(source, "rvs"):
        if callable(source):
            raise ValueError(
                "source must be a frozen distribution, such as scipy.stats.norm() with its "
                f"parentheses, not {type(source).__name__}"
            )
        result = Distribution(family, partial(_sample_frozen, source), floats, 2)
    elif hasattr(source, "icdf") and hasattr(source, "sample"):
        result = Distribution(family, partial(_sample_random_variable, source), floats, 2)
    elif callable(source):
        result = Sampler(family, source, floats, probe)
    else:
        result = DataSet(trace_for(family, source, floats))
    result.check_size(max(sizes, default=0))
    return result


def read_sizes(sizes: Any, minimum: int = 0) -> list[int]:
    """Sample sizes in the user's order. One number is a list of one."""
    several = isinstance(sizes, Iterable) and not isinstance(sizes, str)
    listed = sizes if several and getattr(sizes, "ndim", 1) != 0 else [np.asarray(sizes).item()]
    listed = itertools.islice(listed, _MOST_SIZES + 1)
    result = [checks.whole("each of sizes", size, minimum) for size in listed]
    if not 0 < len(result) <= _MOST_SIZES:
        raise ValueError(f"sizes must hold from 1 to {_MOST_SIZES} sample sizes, not {sizes!r:.80}")
    if max(result) > MAX_POINTS:
        raise TooLargeError(f"sizes holds {max(result)}, beyond the limit of {MAX_POINTS} points")
    return result
