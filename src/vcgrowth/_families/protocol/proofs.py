"""The two answers to whether a labelling can be produced: a rule, or an obstruction."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from vcgrowth._base.results import Result
from vcgrowth._base.types import Floats, Indices, Labels
from vcgrowth._points import Points, read_points


@dataclass(frozen=True, repr=False, eq=False)
class Rule(Result):
    """One classifier of a family, with exact parameters."""

    # How each training column was read; "auto" could decide otherwise on a part of it.
    _reading: tuple[Floats, ...] | Floats = field(default="auto", kw_only=True)

    def predict(self, X: Any, *, floats: Floats | None = None) -> Labels:
        """Label points exactly. By default, floats are read as in the training data."""
        return self._labels(read_points(X, self._reading if floats is None else floats))

    def _labels(self, points: Points) -> Labels:
        raise NotImplementedError


class Obstruction(NamedTuple):
    """Rows whose labels cannot be produced, and what the family needs to recheck that."""

    rows: Indices
    certificate: Any = None
