"""A worst-case growth function that says whether it is attained."""

from dataclasses import dataclass, field

from vcgrowth._base import checks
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
