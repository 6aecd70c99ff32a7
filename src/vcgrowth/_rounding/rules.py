"""Whether a rule keeps its labels when the points move by their rounding errors."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from vcgrowth._base.arrays import row_blocks
from vcgrowth._base.types import Array, Exact
from vcgrowth._families.balls import BallRule
from vcgrowth._families.hyperplanes import HyperplaneRule
from vcgrowth._families.polynomials import PolynomialRule
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth._rounding.columns import Survey

# Below this share of the sizes of its terms, a score in float64 has no certain sign.
_LEAST_ERROR = 2.0**-44

Algebraic = HyperplaneRule | PolynomialRule | BallRule


def algebraic_parts(rule: object) -> Iterator[Algebraic]:
    """The planes, polynomials and balls from which a rule is made."""
    if isinstance(rule, Algebraic):
        yield rule
    elif isinstance(rule, Rule | tuple):
        for part in rule if isinstance(rule, tuple) else vars(rule).values():
            yield from algebraic_parts(part)


def is_fragile(rule: Algebraic, survey: Survey, noise: list[int]) -> bool:
    """Whether a point is within rounding of the boundary, or changes sides under other noise."""
    sizes = [size or 1.0 for size in survey.largest]
    terms = _terms(rule)
    weights = _as_floats([_scaled(weight, factors, sizes) for factors, weight in terms])
    errors = [max([_LEAST_ERROR] + [2 * survey.epsilons[j] for j in each]) for each, _ in terms]
    noisy = np.array([not set(factors).isdisjoint(noise) for factors, _ in terms])
    reach = np.abs(weights) @ np.where(noisy, 1, errors)
    values = survey.points.values
    for block in row_blocks(len(values), len(terms)):
        x = (values[block] / np.array(sizes)).T
        table = np.array([x[list(factors)].prod(axis=0) for factors, _ in terms])
        scores = weights @ table
        if (np.sign(scores) * (scores - (weights * noisy) @ table) < reach).any():
            return True
    return False


def _terms(rule: Algebraic) -> list[tuple[tuple[int, ...], Exact]]:
    """The monomials and coefficients of a polynomial that is zero on the rule's boundary."""
    if isinstance(rule, HyperplaneRule):
        return [((), rule.bias), *(((j,), weight) for j, weight in enumerate(rule.weights))]
    if isinstance(rule, PolynomialRule):
        return [((), 0), *zip(rule.monomials, rule.coefficients, strict=True)]
    return [
        ((), sum(c * c for c in rule.centre) - rule.squared_radius),
        *(((j,), -2 * c) for j, c in enumerate(rule.centre)),
        *(((j, j), 1) for j in range(len(rule.centre))),
    ]


def _scaled(weight: Exact, factors: tuple[int, ...], sizes: list[float]) -> Exact:
    for j in factors:
        weight *= Fraction(sizes[j])
    return weight


def _as_floats(numbers: Sequence[Exact]) -> Array:
    """Exact weights may be far beyond the range of floats, but only their ratios matter."""
    largest = max(max(numbers), -min(numbers)) or 1
    return np.array([float(number / largest) for number in numbers])
