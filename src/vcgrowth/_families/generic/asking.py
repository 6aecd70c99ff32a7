"""The only calls to a user's `realises` and `labellings`, with their answers checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from vcgrowth._base.types import Array, Labels
from vcgrowth._points import Points
from vcgrowth._work import Work

if TYPE_CHECKING:
    from vcgrowth._families.protocol.family import Family


class Meter:
    """Steps counted as they go, for work whose size cannot be known ahead."""

    def __init__(self, family: Family, work: Work) -> None:
        self.spent = 0.0
        self._what = f"So far, the search over the labellings of {family!r}"
        self._work = Work(budget=work.budget)

    def spend(self, steps: float) -> None:
        self.spent += steps
        self._work.require(self.spent, self._what)


def as_labels(answer: Any, size: int, origin: str) -> Labels:
    """Read one labelling that a user's code gave."""
    values = np.asarray(answer)
    if values.shape not in ((size,), (size, 1)):
        raise ValueError(
            f"{origin} must give one label for each of {size} points, "
            f"not an array of shape {values.shape}"
        )
    values = values.reshape(size)
    if values.dtype == bool:
        return values
    ones = np.asarray(values == 1)
    if not (ones | (values == 0)).all() and not (ones | (values == -1)).all():
        raise ValueError(f"{origin} must give bools, 0/1 or ±1, not {values.tolist()!r:.80}")
    return ones


def distinct_points(family: Family, points: Points) -> Points:
    """Each point once; as exact numbers already, if a user's method will get them many times."""
    points = points.take(points.distinct[0])
    return points if family._defines("_separate") else Points(points.exact(), points.reading)


def row_steps(size: int) -> int:
    """A guess at what it costs a user's code to make one labelling."""
    return 5000 + 1000 * size


def listed(family: Family, points: Points, work: Work) -> Iterator[Labels]:
    """What `labellings` gives for at least one point, none of them repeated."""
    origin = f"{type(family).__name__}.labellings"
    rows = family.labellings(points.exact())
    if not isinstance(rows, Iterable):
        raise TypeError(f"{origin} must return or yield rows of 0/1, not {rows!r:.80}")
    for row in rows:
        work.check()
        yield as_labels(row, len(points), f"each row of {origin}")


def verdict(
    family: Family, points: Points, labels: Labels, work: Work
) -> bool | Callable[[Array], Any]:
    """The user's answer on points that do not repeat: False, True, or the rule."""
    name = type(family).__name__
    if not family._defines("realises") and not family._defines("labellings"):
        raise TypeError(f"{name} must define realises(self, X, y) or labellings(self, X)")
    work.check()
    if not len(points):
        return True
    if not family._defines("realises"):
        meter, wanted = Meter(family, work), labels.tobytes()
        for row in listed(family, points, work):
            if row.tobytes() == wanted:
                return True
            meter.spend(row_steps(len(points)))
        return False
    answer = family.realises(points.exact(), labels.copy())
    if not callable(answer) and not isinstance(answer, bool | np.bool_):
        raise TypeError(f"{name}.realises must return True, False or a rule, not {answer!r:.80}")
    return answer if callable(answer) else bool(answer)
