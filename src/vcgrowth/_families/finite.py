"""A family of N rules, given as callables or as a matrix of labels."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from vcgrowth._algorithms.finite.set_cover import errors_by_rule, small_obstruction
from vcgrowth._algorithms.finite.set_system import System, count_subsets, representatives, rule_sums
from vcgrowth._algorithms.finite.shattering import largest_shattered
from vcgrowth._base import checks
from vcgrowth._base.types import Array, Indices, Labels, Packed
from vcgrowth._families import generic
from vcgrowth._families.finite_rules import Callables, LabelTable
from vcgrowth._families.protocol.family import Family
from vcgrowth._families.protocol.growth import GrowthFunction
from vcgrowth._families.protocol.proofs import Obstruction, Rule
from vcgrowth._points import Points
from vcgrowth._points.labels import pack
from vcgrowth._work import Work

_CHUNK_LABELS = 2**23


@dataclass(frozen=True, repr=False, eq=False)
class FiniteRule(Rule):
    """The callable, or the row of the matrix, with this `index`."""

    index: int
    _rules: Callables | LabelTable

    def _labels(self, points: Points) -> Labels:
        return self._rules.labels(self.index, points)


class Finite(Family):
    """Label 1 where one of finitely many rules says so.

    Parameters
    ----------
    rules : iterable of callables
        Each maps an (l, m) array to l labels (bools, 0/1 or ±1), and labels each point by itself.

    Examples
    --------
    >>> import vcgrowth as vg
    >>> rules = [lambda X: X[:, 0] > 0, lambda X: X[:, 0] > 1, lambda X: X[:, 0] > 9]
    >>> vg.count(vg.Finite(rules), [0.5, 0.7])
    2
    """

    _capacity_is_exact = False
    _rules: Callables | LabelTable

    def __init__(self, rules: Iterable[Callable[[Array], Any]]) -> None:
        self._rules = Callables(rules)

    @classmethod
    def from_labels(cls, matrix: Any) -> "Finite":
        """The rows of an (N rules, n items) 0/1 matrix, dense or SciPy sparse.

        The points of this family are item indices, from 0 to n - 1.
        """
        family = cls.__new__(cls)
        family._rules = LabelTable(matrix)
        return family

    def __repr__(self) -> str:
        return repr(self._rules)

    def _identity(self) -> str:
        return f"Finite {self._rules.digest()}"

    def capacity(self, dim: int) -> int:
        """An upper bound on the VC dimension: ⌊log₂ N⌋, and at most the number of items."""
        checks.whole("dim", dim)
        return int(min(len(self._rules).bit_length() - 1, self._rules.items))

    def growth(self, dim: int) -> GrowthFunction:
        rules = len(self._rules)
        evaluate = partial(_growth, rules, self._rules.items)
        return GrowthFunction(f"min(2^l, {rules})", False, evaluate, self.capacity(dim))

    def _check(self, points: Points) -> None:
        self._rules.check(points)

    def _system(self, points: Points, work: Work) -> System:
        """The rules on the distinct points."""
        return self._rules.system(points.take(points.distinct[0]), work)

    def _count(self, points: Points, work: Work, method: str = "auto") -> int:
        if method not in ("auto", "recursion"):
            return generic.count(self, points, work, method)
        system = self._system(points, work)
        return count_subsets(system, np.arange(system.shape[1])[None], work)[0]

    def _count_subsets(self, points: Points, subsets: Indices, work: Work) -> list[int]:
        rows, places = np.unique(subsets, return_inverse=True)
        system = self._rules.system(points.take(rows), work)
        return count_subsets(system, places.reshape(subsets.shape), work)

    def _iter_packed(self, points: Points, work: Work) -> Iterator[Packed]:
        system = self._system(points, work)
        rules, by_rule = representatives(system, work), system.tocsr()
        step = _CHUNK_LABELS // max(len(points), 1) + 1
        for start in range(0, len(rules), step):
            work.check()
            block = by_rule[rules[start : start + step]].toarray()
            yield pack(block.take(points.distinct[1], axis=1))

    def _errors(self, system: System, points: Points, labels: Labels) -> Array:
        place, items = points.distinct[1], system.shape[1]
        ones, zeros = (np.bincount(place[rows], minlength=items) for rows in (labels, ~labels))
        return errors_by_rule(system, ones, zeros)

    def _rule(self, errors: Array, points: Points) -> FiniteRule:
        return FiniteRule(int(errors.argmin()), self._rules, _reading=points.reading)

    def _separate(self, points: Points, labels: Labels, work: Work) -> Rule | Obstruction:
        if (twins := generic.conflict(points, labels)) is not None:
            return Obstruction(twins)
        system, first = self._system(points, work), points.distinct[0]
        if (errors := self._errors(system, points, labels)).min() == 0:
            return self._rule(errors, points)
        return Obstruction(first[small_obstruction(system, labels[first], work)])

    def _realises(self, points: Points, labels: Labels, work: Work) -> bool:
        return bool(self._errors(self._system(points, work), points, labels).min() == 0)

    def _realises_steps(self, points: Points) -> float:
        return 200_000 + self._rules.steps(len(points))

    def _confirms(self, rule: Rule, points: Points, labels: Labels) -> bool:
        if not isinstance(rule, FiniteRule) or rule.index not in range(len(self._rules)):
            return False
        return np.array_equal(self._rules.labels(rule.index, points), labels)

    def _refutes(self, points: Points, labels: Labels, certificate: Any) -> bool:
        # A rule has these labels just if it holds all the items labelled 1, and no other.
        system = self._rules.system(points, Work(budget=None))
        held, size = system[:, np.flatnonzero(labels)].sum(axis=1), system.sum(axis=1)
        return not ((held == labels.sum()) & (size == held)).any()

    def _missing(self, points: Points, work: Work) -> Labels | None:
        # N rules already miss a labelling of the first ⌊log₂ N⌋ + 1 points.
        size = min(len(points), len(self._rules).bit_length())
        system = self._rules.system(points.take(slice(size)), work)
        present = np.zeros(1 << size, dtype=bool)
        present[rule_sums(system, 1 << np.arange(size))] = True
        if present.all():
            return None
        return np.pad(present.argmin() >> np.arange(size) & 1 == 1, (0, len(points) - size))

    def _largest_shattered(self, points: Points, work: Work) -> Indices:
        return largest_shattered(self._rules.system(points, work), work)

    def _best_fit(self, points: Points, labels: Labels, work: Work) -> tuple[Rule, bool]:
        # No rule can be skipped, so the budget does not apply.
        system = self._system(points, Work(budget=None, deadline=work.deadline, stop=work.stop))
        return self._rule(self._errors(system, points, labels), points), True


def _growth(rules: int, items: float, size: int) -> int:
    return min(rules, 1 << int(min(size, items, rules.bit_length())))
