"""Families whose labellings are those of several parts together."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from vcgrowth._base import checks
from vcgrowth._base.limits import require_memory
from vcgrowth._base.types import Growth, Labels, Packed
from vcgrowth._families.generic.deciding import shrink
from vcgrowth._families.protocol.abilities import Abilities, most_seen
from vcgrowth._families.protocol.built_in import BuiltIn
from vcgrowth._families.protocol.family import Family
from vcgrowth._families.protocol.growth import GrowthFunction
from vcgrowth._families.protocol.proofs import Obstruction, Rule
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._points import Points
from vcgrowth._work import Work
from vcgrowth._work.meter import Meter

# Telling one labelling from those seen before, in a Python set.
_STEPS_PER_LABELLING = 300
_BYTES_PER_LABELLING = 100


class Alternatives(BuiltIn):
    """One rule from any one part. A family that is a part twice, say negated, is listed twice."""

    @property
    def _parts(self) -> Sequence[Family]:
        raise NotImplementedError

    @property
    def exact(self) -> bool:  # type: ignore[override]
        return all(part.exact for part in self._parts)

    @property
    def _abilities(self) -> Abilities:  # type: ignore[override]
        runs_user_code = any(part._abilities.runs_user_code for part in self._parts)
        sees = most_seen(part._abilities for part in self._parts)
        abstains = any(part._abilities.abstains for part in self._parts)
        return Abilities(
            capacity_is_exact=False, runs_user_code=runs_user_code, abstains=abstains, sees=sees
        )

    def capacity(self, dim: int) -> int | None:
        """An upper bound on the VC dimension."""
        return Alternatives.growth(self, dim).capacity

    def growth(self, dim: int) -> GrowthFunction:
        growths = [part.growth(checks.whole("dim", dim)) for part in self._parts]
        evaluate, capacity = partial(_sum_of, growths), None
        if all(growth.capacity is not None for growth in growths):
            capacity = max(growth.capacity or 0 for growth in growths)
            while evaluate(capacity + 1) == 2 << capacity:
                capacity += 1
        formula = " + ".join(f"({growth.formula})" for growth in growths)
        return GrowthFunction(f"min(2^l, {formula})", False, evaluate, capacity)

    def _check(self, points: Points) -> None:
        for part in self._parts:
            part._check(points)


def _sum_of(bounds: Sequence[Growth], size: int) -> int:
    total = sum(bound(size) for bound in bounds)
    return total if total.bit_length() <= size else 1 << size


A = TypeVar("A", bound=Alternatives)


class AlternativesTrace(Trace[A]):
    @cached_property
    def parts(self) -> list[Trace]:
        return [part._trace_on(self.points) for part in self.family._parts]

    def count(self, work: Work, method: str = "auto") -> int:
        if method in ("lp", "exhaustive"):
            return super().count(work, method)
        return sum(map(len, self.iter_packed(work)))

    def price(self, work: Work) -> float:
        labellings = sum(part.count(work.local()) for part in self.parts)
        return sum(part.price(work) for part in self.parts) + _STEPS_PER_LABELLING * labellings

    def upper_bound(self, work: Work) -> Growth:
        return partial(_sum_of, [part.upper_bound(work) for part in self.parts])

    def iter_packed(self, work: Work) -> Iterator[Packed]:
        seen: set[bytes] = set()
        meter = Meter(f"merging the labellings of {self.family!r}", work.budget)
        for part in self.parts:
            for chunk in part.iter_packed(work):
                meter.spend(_STEPS_PER_LABELLING * len(chunk))
                rows = list(map(bytes, chunk))
                if len(fresh := chunk[[row not in seen for row in rows]]):
                    yield fresh
                if part is not self.parts[-1]:
                    seen.update(rows)
                    kept = len(seen) * (_BYTES_PER_LABELLING + chunk.shape[1])
                    require_memory(kept, "Telling the labellings apart", "Use fewer points.")

    def separate(self, labels: Labels, work: Work) -> Rule | Obstruction:
        rows = np.empty(0, dtype=np.intp)
        for part in self.parts:
            if isinstance(found := part.separate(labels, work), Rule):
                return found
            rows = np.union1d(rows, found.rows)
        return Obstruction(rows[shrink(self.take(rows), labels[rows], work)])

    def realises(self, labels: Labels, work: Work) -> bool:
        return any(part.realises(labels, work) for part in self.parts)

    def decision_steps(self) -> float:
        return sum(part.decision_steps() for part in self.parts)

    def confirms(self, rule: Rule, labels: Labels) -> bool:
        return any(part.confirms(rule, labels) for part in self.parts)

    def refutes(self, labels: Labels, certificate: Any) -> bool:
        for part in self.parts:
            found = part.separate(labels, Work(budget=None))
            if isinstance(found, Rule):
                return False
            if not part.take(found.rows).refutes(labels[found.rows], found.certificate):
                return False
        return True

    def best_fit(self, labels: Labels, work: Work) -> tuple[Rule, bool]:
        fits = [part.best_fit(labels, work.local()) for part in self.parts]
        best = min((rule for rule, _ in fits), key=lambda rule: self.errors(rule, labels))
        return best, all(proved for _, proved in fits)
