"""The base class of all families."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, ClassVar

from vcgrowth._base import checks
from vcgrowth._base.combinatorics import subsets_up_to
from vcgrowth._base.types import Array, Floats, Growth, Indices, Labels, Packed
from vcgrowth._families import generic
from vcgrowth._families.protocol.growth import GrowthFunction
from vcgrowth._families.protocol.proofs import Obstruction, Rule
from vcgrowth._points import Points, read_labels, read_points
from vcgrowth._points.labels import unpack
from vcgrowth._work import Work


class Family:
    """A set of classifiers. To add one, subclass this and write `realises` or `labellings`.

    Both receive distinct points as an (l, m) object array of `int` and `Fraction`. The methods
    with an underscore are what the library calls: they default to general algorithms built on
    those two, and the built-in families replace them with fast ones. They receive checked
    points, which may be none and may repeat.
    """

    #: False if the family may overlook labellings, which makes its results lower bounds.
    exact: ClassVar[bool] = True
    # False if `capacity` is only an upper bound on the VC dimension.
    _capacity_is_exact: ClassVar[bool] = True

    def realises(self, X: Array, y: Labels) -> bool | Callable[[Array], Any]:
        """Whether some rule gives X the labels y. In place of True, return the rule if known."""
        points = points_for(self, X, "auto")
        return self._realises(points, read_labels(y, len(points)), Work())

    def labellings(self, X: Array) -> Iterable[Any]:
        """Every labelling of the points X, as rows of 0/1. Repeats do no harm."""
        points = points_for(self, X, "auto")
        chunks = self._iter_packed(points, Work())
        return (labels for chunk in chunks for labels in unpack(chunk, len(points)))

    def capacity(self, dim: int) -> int | None:
        """The VC dimension in R^dim from theory, or None if it is not known."""
        return None

    def growth(self, dim: int) -> GrowthFunction:
        """The worst-case growth function in R^dim, or a proved upper bound on it."""
        capacity = self.capacity(checks.whole("dim", dim))
        if capacity is None:
            return GrowthFunction("2^l", False, lambda size: 1 << size)
        formula = f"Σ C(l, i) over i ≤ {capacity}"
        return GrowthFunction(formula, False, partial(subsets_up_to, most=capacity), capacity)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({generic.parameters(self)})"

    def _identity(self) -> str:
        """Text that ties a checkpoint to this family, the same in every run and release."""
        if type(self).__module__.startswith("vcgrowth."):
            return repr(self)
        methods = [type(self).realises, type(self).labellings]
        return f"{type(self).__name__} {generic.describe([self, methods])}"

    def _defines(self, method: str) -> bool:
        return getattr(type(self), method) is not getattr(Family, method)

    def _check(self, points: Points) -> None:
        """Raise ValueError if the family does not apply to these points."""

    def _count(self, points: Points, work: Work, method: str = "auto") -> int:
        """Δ, by one of the methods of `count`."""
        return generic.count(self, points, work, method)

    def _count_subsets(self, points: Points, subsets: Indices, work: Work) -> list[int]:
        """Δ of the points in each row of `subsets`. It is called inside a task."""
        return [self._count(points.take(rows), work) for rows in subsets]

    def _sample_counts(self, points: Points, samples: int, seed: int, work: Work) -> Array | None:
        """log₂ of independent unbiased estimates of Δ, or None if the family has no estimator."""
        return None

    def _upper_bound(self, points: Points, work: Work) -> Growth:
        """A quick proved bound on Δ for any subset of these points, by its size."""
        growth, distinct = self.growth(points.dim), len(points.distinct[0])
        return lambda size: growth(min(size, distinct))

    def _iter_packed(self, points: Points, work: Work) -> Iterator[Packed]:
        """Every labelling once, in an order that does not depend on the workers."""
        return generic.iter_packed(self, points, work)

    def _separate(self, points: Points, labels: Labels, work: Work) -> Rule | Obstruction:
        """A rule that gives these labels, or a few rows that show there is none."""
        return generic.separate(self, points, labels, work)

    def _realises(self, points: Points, labels: Labels, work: Work) -> bool:
        """The verdict of `_separate`, without the cost of a small obstruction."""
        if self._defines("_separate"):
            return isinstance(self._separate(points, labels, work), Rule)
        return generic.realises(self, points, labels, work)

    def _realises_steps(self, points: Points) -> float:
        """A guess at the cost of one `_realises`, by which general searches keep to a budget."""
        return 20_000 + 2000 * points.values.size

    def _confirms(self, rule: Rule, points: Points, labels: Labels) -> bool:
        """Recheck that `rule` belongs to the family and gives these labels."""
        return generic.confirms(self, rule, points, labels)

    def _refutes(self, points: Points, labels: Labels, certificate: Any) -> bool:
        """Recheck, without the solver, that an obstruction's points cannot have these labels."""
        return generic.refutes(self, points, labels)

    def _missing(self, points: Points, work: Work) -> Labels | None:
        """A labelling that cannot be produced, or None if the points are shattered."""
        return generic.missing(self, points, work)

    def _largest_shattered(self, points: Points, work: Work) -> Indices | None:
        """The rows of a provably largest shattered subset, or None if only a search can tell."""
        return None

    def _best_fit(self, points: Points, labels: Labels, work: Work) -> tuple[Rule, bool]:
        """The best rule found within the budget, and whether it is proved to be the best."""
        return generic.best_fit(self, points, labels, work)


def check_family(family: Any) -> Family:
    if not isinstance(family, Family):
        raise TypeError(
            f"family must be a Family instance such as vcgrowth.Hyperplanes(), not {family!r:.80}"
        )
    return family


def points_for(family: Family, X: Any, floats: Floats) -> Points:
    """Check the first two arguments of a public function."""
    check_family(family)
    points = read_points(X, floats)
    family._check(points)
    return points
