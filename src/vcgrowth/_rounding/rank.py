"""A numerical rank below the exact one.

A few rows clear an ordinary table: by Gram–Schmidt in C if it is narrow, else by Cholesky's
factorisation of a shifted Gram matrix. Only the others pay for singular values and an exact rank.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

import numpy as np

from vcgrowth._algorithms.linear.lifting import lift
from vcgrowth._base.types import Array, Indices, Integers
from vcgrowth._exact.rank import modular_basis
from vcgrowth._families.balls import Balls
from vcgrowth._families.polynomials import Polynomials
from vcgrowth._families.protocol.lifted import LiftedTrace
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._kernels import rounding as kernel
from vcgrowth._rounding.columns import Survey, sample_rows
from vcgrowth._rounding.warning import Finding
from vcgrowth._work import Work

# Singular values are taken of at most so many rows, or as many more as so many steps allow.
_MOST_ROWS = 1024
_MOST_STEPS = 10**9
_SPARE_ROWS = 32

# Sums and centring leave errors of hundreds of ulps. Only float64 has the digits to allow for that.
_LEAST_ERROR = 2.0**-44
# A Gram matrix squares the singular values, so it cannot resolve smaller ones than this.
_GRAM_ERROR = 1e-7

# Monomials of a higher degree, or of more columns, are ill-conditioned or slow on any points.
_MOST_DEGREE = 4
_MOST_MONOMIALS = 300
# Their singular values decay by themselves, so a dependence must stand out by this factor.
_CLEAR_GAP = 1000

# A table with entries of about 1 at most, and the error of each column's entries.
Scaled = tuple[Array, Array]


def flat_rank(trace: Trace, survey: Survey) -> list[Finding]:
    """Whether the points lie in a flat, but only up to rounding."""
    affine = not getattr(trace.family, "through_origin", False)
    values, width = trace.points.values, trace.points.dim + affine
    narrow = width <= kernel.SCREEN_WIDTH
    if narrow and survey.shows_full_rank(affine):
        return []
    rows = sample_rows(len(values), min(2 * width + _SPARE_ROWS, _MOST_ROWS))
    if not narrow and _has_cholesky(values[rows], survey, affine):
        return []

    def vectors(rows: Indices | slice) -> Integers:
        return lift(trace.points.take(rows), shift=affine).vectors[:, 1 - affine :]

    found = _shortfall(values, rows, width, partial(_scalings, survey, affine), vectors, gap=1)
    if found is None:
        return []
    numerical, exact, involved = found
    columns = np.flatnonzero(involved[int(affine) :]).tolist()
    ranks = f"the numerical rank is {numerical - affine}, below the exact {exact - affine}"
    return [Finding("rank", columns, f"after centring, {ranks}" if affine else ranks)]


def curved_rank(trace: Trace, survey: Survey) -> list[Finding]:
    """Whether they lie on a sphere, or a surface of the family's degree, only up to rounding."""
    family, values, dim = trace.family, trace.points.values, trace.points.dim
    if not isinstance(trace, LiftedTrace):
        return []
    if isinstance(family, Balls):
        degree, surface = 1, "a sphere"
    elif isinstance(family, Polynomials) and 1 < family.degree <= _MOST_DEGREE:
        degree, surface = family.degree, f"a surface of degree at most {family.degree}"
    else:
        return []
    width = family._parameters(dim) + trace._pinned
    if width > _MOST_MONOMIALS:
        return []
    factors = _factors(dim, degree) if degree > 1 else None
    if width <= kernel.SCREEN_WIDTH and survey.shows_full_rank(True, factors is None, factors):
        return []

    def vectors(rows: Indices | slice) -> Integers:
        return trace.take(rows).vectors[trace._pinned :]

    rows = sample_rows(len(values), 2 * width + _SPARE_ROWS)
    scalings = partial(_curved_scalings, survey, factors)
    if _shortfall(values, rows, width, scalings, vectors, _CLEAR_GAP) is None:
        return []
    return [Finding("rank", list(range(dim)), f"the points nearly lie on {surface}")]


def _errors(survey: Survey) -> Array:
    return np.maximum(survey.epsilons, _LEAST_ERROR)


def _noise_norm(shape: tuple[int, ...]) -> float:
    """About the largest singular value of a matrix of independent errors of size 1."""
    return math.sqrt(shape[0]) + math.sqrt(shape[1])


def _has_cholesky(cells: Array, survey: Survey, affine: bool) -> bool:
    table = cells / np.array([size or 1.0 for size in survey.largest])
    if affine:
        table = table[1:] - table[0]
    gram = table.T @ table if len(table) > table.shape[1] else table @ table.T
    error = 2 * max(*survey.epsilons, _GRAM_ERROR) * _noise_norm(table.shape)
    gram.flat[:: len(gram) + 1] -= error * error
    try:
        np.linalg.cholesky(gram)
    except np.linalg.LinAlgError:
        return False
    return True


def _scalings(survey: Survey, affine: bool, cells: Array) -> Iterator[Scaled]:
    """Columns by their largest values, then also rows, lest an outlier make the rest look flat."""
    table = np.column_stack([np.ones((len(cells), int(affine))), cells])
    errors = np.append([_LEAST_ERROR] * affine, _errors(survey))
    sizes = np.abs(table)
    largest = np.where(sizes.any(axis=0), sizes.max(axis=0), 1)
    yield table / largest, errors
    typical = np.sort(sizes, axis=0)[(len(table) - 1) // 2]
    table /= np.where(typical > 0, typical, largest)
    yield table / np.abs(table).max(axis=1, keepdims=True), 4 * errors


def _curved_scalings(survey: Survey, factors: Array | None, cells: Array) -> Iterator[Scaled]:
    """The same for monomials, or without factors for the points lifted to a paraboloid."""
    middle = np.median(cells, axis=0)
    offsets = np.abs(cells - middle)
    largest, typical = offsets.max(axis=0), np.median(offsets, axis=0)
    for spread in (largest, np.where(typical > 0, typical, largest)):
        unit = np.where(spread > 0, spread, np.inf)
        x = np.column_stack([np.ones(len(cells)), (cells - middle) / unit])
        if factors is None:
            # The squares are summed in the data's own units, in which a sphere is round.
            table = np.column_stack([x, x[:, 1:] ** 2 @ (spread / spread.max()) ** 2])
        else:
            table = x[:, factors].prod(axis=2)
        error = _MOST_DEGREE * max(_errors(survey) * (1 + np.abs(middle) / unit))
        yield table / np.abs(table).max(axis=1, keepdims=True), np.full(table.shape[1], error)


@lru_cache(maxsize=16)
def _factors(dim: int, degree: int) -> Array:
    """The coordinates in each monomial, with the constant 1 as coordinate 0."""
    factors = itertools.combinations_with_replacement(range(dim + 1), degree)
    return np.array(list(factors), dtype=np.intc)


def _shortfall(
    values: Array,
    rows: Indices | slice,
    width: int,
    scalings: Callable[[Array], Iterator[Scaled]],
    vectors: Callable[[Indices | slice], Integers],
    gap: float,
) -> tuple[int, int, Array] | None:
    """The numerical rank, the exact one, and the columns in dependences, if the ranks differ."""
    # A sample may miss the few rows that break a dependence, so more rows have the last word.
    more = sample_rows(len(values), max(_MOST_STEPS // width**2, _MOST_ROWS))
    exact = 0
    for chosen in [rows] if isinstance(rows, slice) else [rows, more]:
        cells, numerical = values[chosen].astype(np.float64), -1
        for table, errors in scalings(cells):
            if not np.isfinite(table).all():
                return None
            scaled = table / (errors * _noise_norm(table.shape))
            singular = np.linalg.svd(scaled, compute_uv=False)
            if (rank := int(np.count_nonzero(singular > 1))) == len(singular):
                return None
            if rank > numerical:
                numerical, best, least = rank, scaled, singular[rank - 1]
        if least < gap:
            return None
        if exact <= numerical:
            exact = modular_basis(vectors(chosen), Work(budget=None))[0].rank
        if exact <= numerical:
            return None
    return numerical, exact, _in_dependences(best, numerical)


def _in_dependences(table: Array, rank: int) -> Array:
    """The columns whose axes stick out of the span of the leading singular vectors."""
    lengths = np.linalg.norm(table, axis=0)
    normalised = table / np.where(lengths > 0, lengths, 1)
    leading = np.linalg.svd(normalised, full_matrices=False)[2][:rank]
    outside = np.where(lengths > 0, 1 - (leading * leading).sum(axis=0), 0)
    return outside >= 1e-6 * outside.max()
