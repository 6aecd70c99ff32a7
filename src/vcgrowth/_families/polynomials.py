"""Polynomial thresholds: hyperplanes on exactly computed monomials."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from vcgrowth._algorithms.linear.lifting import whole_multiple
from vcgrowth._base import checks
from vcgrowth._base.arrays import narrowed
from vcgrowth._base.limits import MAX_DEGREE, MAX_MONOMIALS, TooLargeError, require_memory, roughly
from vcgrowth._base.types import Array, Exact, Integers, Labels
from vcgrowth._families.protocol.lifted import LiftedFamily, LiftedTrace
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth._points import Points

# The coordinates that are multiplied, in order and with repeats: (0, 0, 2) is x₀²·x₂.
Monomial = tuple[int, ...]


@dataclass(frozen=True, repr=False, eq=False)
class PolynomialRule(Rule):
    """Label 1 where Σ coefficient·monomial > 0. The monomial (0, 0, 2) is x₀²·x₂, and () is 1."""

    coefficients: tuple[Exact, ...]
    monomials: tuple[Monomial, ...]

    def _labels(self, points: Points) -> Labels:
        values = _products(points.exact(), self.monomials)
        return values.dot(np.array(self.coefficients, dtype=object)) > 0


class _PolynomialTrace(LiftedTrace["Polynomials"]):
    @cached_property
    def _monomials(self) -> list[Monomial]:
        """Those that the points need, with the constant 1 as coordinate 0 to fill the degree."""
        size, dim = self.points.values.shape
        # Degree size − 1 already interpolates any values.
        degree = max(min(self.family.degree, size - 1), 0)
        if (number := math.comb(dim + degree, degree)) > MAX_MONOMIALS:
            raise TooLargeError(
                f"degree {degree} in {dim} columns has {roughly(number)} monomials, "
                f"beyond the limit of {MAX_MONOMIALS}"
            )
        return list(itertools.combinations_with_replacement(range(dim + 1), degree))

    @cached_property
    def vectors(self) -> Integers:
        size, monomials, lifted = len(self), self._monomials, self.lifted
        bits = int(np.abs(lifted.vectors).max(initial=1)).bit_length() * len(monomials[0])
        cell_bytes = 8 if bits <= 62 else 40 + bits // 7
        what = f"A table of {len(monomials)} monomials on {size} points"
        require_memory(size * len(monomials) * cell_bytes, what, "Lower the degree.")
        factors = lifted.vectors.astype(np.int64 if 0 < bits <= 62 else object)
        return narrowed(_products(factors, monomials))

    def _features(self) -> Array:
        coordinates = np.insert(self.points.exact(), 0, 1, axis=1)
        return _products(coordinates, self._monomials)

    def _rule(self, weights: Sequence[int]) -> Rule:
        terms = {
            tuple(j - 1 for j in monomial if j): Fraction(weight)
            for monomial, weight in zip(self._monomials, weights, strict=True)
            if weight
        }
        for column, (scale, shift) in enumerate(self.lifted.affine_forms()):
            terms = _substituted(terms, column, scale, shift)
        used = sorted(
            (monomial for monomial in terms if terms[monomial]), key=lambda m: (len(m), m)
        )
        coefficients = whole_multiple([terms[monomial] for monomial in used])
        return PolynomialRule(tuple(coefficients), tuple(used), _reading=self.points.reading)

    def owns(self, rule: Rule) -> bool:
        degree = self.family.degree
        return isinstance(rule, PolynomialRule) and all(len(m) <= degree for m in rule.monomials)


@dataclass(frozen=True)
class Polynomials(LiftedFamily):
    """Label 1 where p(x) > 0, for a polynomial p of at most this degree."""

    degree: int

    _trace_type = _PolynomialTrace

    def __post_init__(self) -> None:
        object.__setattr__(self, "degree", checks.whole("degree", self.degree))
        if self.degree > MAX_DEGREE:
            raise TooLargeError(f"degree is {self.degree}, beyond the limit of {MAX_DEGREE}")

    def _parameters(self, dim: int) -> int:
        return math.comb(dim + self.degree, self.degree)


def _products(factors: Array, monomials: Sequence[Monomial]) -> Array:
    result = np.ones((len(factors), len(monomials)), dtype=factors.dtype, order="F")
    for index, monomial in enumerate(monomials):
        for column, repeats in itertools.groupby(monomial):
            result[:, index] *= factors[:, column] ** len(list(repeats))
    return result


def _substituted(
    terms: dict[Monomial, Fraction], column: int, scale: Fraction, shift: Fraction
) -> dict[Monomial, Fraction]:
    """The polynomial with scale·x + shift in the place of one coordinate x."""
    result = defaultdict(Fraction, {m: value for m, value in terms.items() if column not in m})
    for monomial, coefficient in terms.items():
        if power := monomial.count(column):
            start = monomial.index(column)
            for kept in range(power + 1):
                factor = math.comb(power, kept) * scale**kept * shift ** (power - kept)
                result[monomial[: start + kept] + monomial[start + power :]] += coefficient * factor
    return result
