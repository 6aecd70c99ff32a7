"""Whether a family gives the points one particular labelling, with a proof either way."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from vcgrowth._base.limits import DEFAULT_BUDGET, TooLargeError
from vcgrowth._base.results import Result
from vcgrowth._base.types import Floats, Indices, Labels
from vcgrowth._families.estimator import as_family
from vcgrowth._families.protocol.family import Family, points_for
from vcgrowth._families.protocol.proofs import Obstruction, Rule
from vcgrowth._kernels.arithmetic import default_arithmetic
from vcgrowth._points import Points, read_labels
from vcgrowth._points.repeats import equal_pair
from vcgrowth._rounding import warn_about_rule
from vcgrowth._work import Progress, plan_work


@dataclass(frozen=True, repr=False, eq=False)
class Separation(Result):
    """The answer of `separate`. Its truth value is `separable`.

    Attributes
    ----------
    separable : bool
    rule : Rule or None
        A rule of the family that gives the labels, if there is one.
    obstruction : ndarray or None
        Otherwise, the indices of rows whose labels already cannot be produced.
    exact : bool
        False if the answer is a "no" from a family that may overlook labellings.
    """

    separable: bool
    rule: Rule | None
    obstruction: Indices | None
    exact: bool
    _family: Family
    _points: Points
    _labels: Labels
    _certificate: Any = None

    def __bool__(self) -> bool:
        return bool(self.separable)

    @default_arithmetic()
    def verify(self) -> bool:
        """Recheck the proof in exact arithmetic, without the solver that found it."""
        try:
            return bool(self._rule_holds() if self.separable else self._obstruction_holds())
        except TooLargeError:
            raise
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return False  # A proof of the wrong shape proves nothing.

    def _rule_holds(self) -> bool:
        if not isinstance(self.rule, Rule) or self.obstruction is not None:
            return False
        return self._family._trace_on(self._points).confirms(self.rule, self._labels)

    def _obstruction_holds(self) -> bool:
        rows = np.asarray(self.obstruction)
        if self.rule is not None or rows.ndim != 1 or (rows < 0).any():
            return False
        if len(rows) and rows.dtype.kind not in "iu":
            return False
        rows = rows.astype(np.intp)
        points, labels = self._points.take(rows), self._labels[rows]
        if equal_pair(points, labels) is not None:
            return True
        return self._family.exact and self._family._trace_on(points).refutes(
            labels, self._certificate
        )


def separate(
    family: Family,
    X: Any,
    y: Any,
    *,
    floats: Floats = "auto",
    budget: float | None = DEFAULT_BUDGET,
    workers: int | None = None,
    progress: Progress = False,
) -> Separation:
    """Find a rule of the family that gives the points these labels, or prove that none does.

    Parameters
    ----------
    family : Family
    X : array_like of shape (l, m) or (l,)
    y : array_like of shape (l,)
        Bools, 0/1, ±1, or any two distinct values, of which the greater is label 1.
    floats : {"auto", "decimal", "binary"}
        The exact number that a float stands for.
    budget : float or None
        The most steps, each about a nanosecond of one core, to accept. None lifts the limit.
    workers, progress
        The threads (by default all cores), and a progress bar or callback.

    Returns
    -------
    Separation
        With a `rule` or an `obstruction`, either of which `verify()` rechecks.

    References
    ----------
    .. [1] Gordan, "Ueber die Auflösung linearer Gleichungen mit reellen Coefficienten", Math. Ann.
       6 (1873), 23–28.

    Examples
    --------
    >>> import vcgrowth as vg
    >>> square = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> vg.separate(vg.Hyperplanes(), square, [0, 0, 0, 1]).rule.predict(square)
    array([False, False, False,  True])
    >>> xor = vg.separate(vg.Hyperplanes(), square, [0, 1, 1, 0])
    >>> xor.separable, xor.obstruction.tolist(), xor.verify()
    (False, [0, 1, 2, 3], True)
    """
    family = as_family(family)
    given = points_for(family, X, floats)
    labels = read_labels(y, len(given))
    work = plan_work(workers=workers, progress=progress, budget=budget)
    # A copy, so that the proof stays about these points whatever becomes of X.
    points = Points(given.values.copy(order="K"), given.reading)
    repeated = equal_pair(points, labels)
    if family._abilities.runs_user_code:
        work = work.local()  # Progress would move it to another thread.
    job = partial(family._trace_on(points).separate, labels)
    proof = work.watch(job, "Separating") if repeated is None else Obstruction(repeated)
    warn_about_rule(family, points, proof, X)
    if isinstance(proof, Rule):
        return Separation(True, proof._fitted_on(given), None, True, family, points, labels)
    rows, exact = np.asarray(proof.rows, dtype=np.intp), family.exact or repeated is not None
    return Separation(False, None, rows, exact, family, points, labels, proof.certificate)
