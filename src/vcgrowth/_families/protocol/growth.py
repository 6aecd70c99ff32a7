"""A worst-case growth function that says whether it is attained."""

import operator
from dataclasses import dataclass, field
from functools import partial

from vcgrowth._base import checks
from vcgrowth._base.combinatorics import subsets_up_to
from vcgrowth._base.types import Growth


@dataclass(frozen=True)
class GrowthFunction:
    """A callable l → int: the growth function m(l) if `exact`, else a proved upper bound on it."""

    formula: str
    exact: bool
    _evaluate: Growth = field(repr=False, compare=False)
    # A proved bound on the VC dimension, by which bounds avoid evaluating 2^l for a huge l.
    capacity: int | None = None

    def __call__(self, size: int) -> int:
        return self._evaluate(checks.whole("size", size))

    def share(self, size: int) -> float:
        """m(l) / 2^l, the most of all labellings that l points can have."""
        return min(self(size), 1 << size) / (1 << size)


def sauer_growth(capacity: int | None) -> GrowthFunction:
    """Sauer's bound, or 2^l without a capacity."""
    if capacity is None:
        return GrowthFunction("2^l", False, partial(operator.lshift, 1))
    formula = f"Σ C(l, i) over i ≤ {capacity}"
    return GrowthFunction(formula, False, partial(subsets_up_to, most=capacity), capacity)
