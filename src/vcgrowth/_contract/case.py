"""A family on a few points, with all its labellings known."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from vcgrowth._base.types import Floats
from vcgrowth._families.protocol.family import Family, trace_for
from vcgrowth._families.protocol.trace import Trace

Labelling = tuple[int, ...]


def labelling(labels: Iterable[Any]) -> Labelling:
    return tuple(map(int, labels))


def expect(holds: object, otherwise: str) -> None:
    """Like `assert`, which Python may be told to skip."""
    if not holds:
        raise AssertionError(otherwise)


@dataclass(frozen=True)
class Case:
    family: Family
    X: Any
    floats: Floats
    truth: set[Labelling]
    # The labellings of some rows alone, if rules may abstain: they can be more than those of all.
    alone: Callable[[tuple[int, ...]], set[Labelling]] | None = None

    def __repr__(self) -> str:
        return f"{self.family!r} on {self.X!r} with floats={self.floats!r}"

    @property
    def size(self) -> int:
        return len(self.X)

    @property
    def trace(self) -> Trace:
        return trace_for(self.family, self.X, self.floats)

    def call(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        return function(self.family, self.X, *arguments, floats=self.floats, **options)

    def on_rows(self, rows: Iterable[Any]) -> set[Labelling]:
        rows = tuple(map(int, rows))
        if self.alone is not None:
            return self.alone(rows)
        return {tuple(each[row] for row in rows) for each in self.truth}

    def subset_counts(self, size: int) -> Sequence[int]:
        return [len(self.on_rows(rows)) for rows in itertools.combinations(range(self.size), size)]
