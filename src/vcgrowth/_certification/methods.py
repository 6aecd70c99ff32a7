"""The three ways to a rule with a guarantee. docs/reference/certify.md has the proofs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from vcgrowth import bounds
from vcgrowth._base.limits import DEFAULT_BUDGET, TooLargeError
from vcgrowth._base.types import Indices, Labels
from vcgrowth._certification.result import Method
from vcgrowth._families.finite import Finite
from vcgrowth._families.protocol.lifted import LiftedTrace
from vcgrowth._families.protocol.proofs import Rule, SupportSet
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._kernels.control import Stopped
from vcgrowth._work import Work
from vcgrowth._work.seeds import generator_for

# A guarantee needs a good rule, and no proof that it is the best. So a fit gets these steps and
# enough to take in the table, or this share of a budget that was raised.
_FIT_STEPS, _FIT_CELL_STEPS, _FIT_SHARE = 10**9, 1000, 1e-3
# The rest of a deadline is for labelling the rows.
FIT_TIME_SHARE = 0.8
# The search ends after so many support sets in a row that are no better, or so many in all.
_PATIENCE, _MOST_SETS = 3, 30


class Offer(NamedTuple):
    """A rule, its guarantee, and the further fields of its certificate."""

    rule: Rule
    risk: bounds.Bound
    errors: int
    evidence: dict[str, Any]


class Methods:
    """`categories` are the columns of 0 and 1 that exist only because some row has a 1 there."""

    def __init__(self, trace: Trace, labels: Labels, seed: int, categories: Sequence[int]) -> None:
        self._trace, self._labels, self._seed = trace, labels, seed
        self._categories = np.array(categories, dtype=np.intp)
        self._fitted: tuple[Rule, Labels] | None = None

    def objection(self, method: Method) -> str | None:
        """Why a method proves nothing here."""
        trace, coded = self._trace, len(self._categories) > 0
        if method == "support" and not trace.family._abilities.has_support_sets:
            return "only hyperplanes, polynomials, balls, boxes, intervals and thresholds have one"
        # The shortest weights are 0 on a category that the support lacks, seen elsewhere or not.
        linear = isinstance(trace, LiftedTrace) and not trace._pinned
        if coded and (method == "growth" or (method == "support" and not linear)):
            return "the sample chose the columns for its categories, and so the family"
        return None

    def worth_trying(self, eta: float) -> list[Method]:
        """The shape of the table decides this, and never the labels or a fit."""
        methods: list[Method] = ["holdout"]
        if not self.objection("growth") and not self._risk_by_growth(0, eta).vacuous:
            methods.append("growth")
        return methods if self.objection("support") else [*methods, "support"]

    def growth(self, eta: float, work: Work) -> Offer:
        rule, right = self._fit_all(work)
        errors = int(np.count_nonzero(~right))
        return Offer(rule, self._risk_by_growth(errors, eta), errors, {})

    def _risk_by_growth(self, errors: int, eta: float) -> bounds.Bound:
        """From theory alone: what rules that abstain do on this sample limits them on no other."""
        family, sample = self._trace.family, {"errors": errors, "size": len(self._trace)}
        if type(family) is Finite:
            return bounds.risk("binomial", growth=len(family._rules), eta=eta, **sample)
        growth = family.growth(self._trace.points.dim)
        risk = bounds.risk("hypergeometric", growth=growth, eta=eta, **sample)
        return risk if risk.guaranteed else bounds.Bound(1.0, risk.method, True)

    def support(self, eta: float, work: Work) -> Offer:
        fitted, right = self._fit_all(work.within(work.seconds_left() / 2))
        trace, labels = self._trace, self._labels
        best = self._best_support_set(right, eta, work.within(FIT_TIME_SHARE * work.seconds_left()))
        if best is None:
            vacuous = bounds.Bound(1.0, "support", True)
            return Offer(fitted, vacuous, int(np.count_nonzero(~right)), {})
        (rule, rows, conflicts), risk = best
        # Every error is a conflict.
        errors = trace.take(conflicts).errors(rule, labels[conflicts], work)
        return Offer(rule, risk, errors, {"support": rows, "conflicts": conflicts})

    def _best_support_set(
        self, right: Labels, eta: float, work: Work
    ) -> tuple[SupportSet, bounds.Bound] | None:
        """The bound holds for all support sets at once, so trying several costs no η."""
        best, latest, size = None, 0, len(self._trace)
        try:
            for index, found in enumerate(self._trace.support_sets(self._labels, right, work)):
                conflicts = len(found.conflicts)
                risk = bounds.risk_from_support(
                    len(found.rows), errors=conflicts, size=size, eta=eta
                )
                if best is None or risk < best[1]:
                    best, latest = (found, risk), index
                if index == min(latest + _PATIENCE, _MOST_SETS):
                    break
        except (Stopped, TooLargeError):
            if best is None:
                raise
        return best

    def holdout(self, eta: float, work: Work) -> Offer:
        size, labels = len(self._trace), self._labels
        order = generator_for(self._seed).permutation(size)
        held_out, training = np.sort(order[: size // 2]), np.sort(order[size // 2 :])
        trace, columns = self._without_categories_beyond(training)
        part = trace.take(training)
        rule = good_fit(part, labels[training], work)
        missed = trace.take(held_out).errors(rule, labels[held_out], work)
        risk = bounds.Bound(1.0, "binomial", True)
        if len(held_out):
            risk = bounds.risk("binomial", errors=missed, size=len(held_out), eta=eta)
        evidence = {"held_out": held_out, "held_out_errors": missed, "_columns": columns}
        return Offer(rule, risk, missed + part.errors(rule, labels[training], work), evidence)

    def _without_categories_beyond(self, rows: Indices) -> tuple[Trace, Indices | None]:
        """Even an empty column would tell a fit something about the other rows."""
        points = self._trace.points
        unseen = self._categories[(points.values[np.ix_(rows, self._categories)] == 0).all(axis=0)]
        if not len(unseen):
            return self._trace, None
        columns = np.setdiff1d(np.arange(points.dim), unseen)
        return self._trace.family._trace_on(points.in_columns(columns)), columns

    def _fit_all(self, work: Work) -> tuple[Rule, Labels]:
        """A rule for all the rows, and those on which it is right."""
        if self._fitted is None:
            rule = good_fit(self._trace, self._labels, work)
            self._fitted = rule, self._trace.predictions(rule, work) == self._labels
        return self._fitted


def good_fit(trace: Trace, labels: Labels, work: Work) -> Rule:
    """A rule with few errors, which need not be proved the best."""
    budget = DEFAULT_BUDGET if work.budget is None else work.budget
    steps = max(_FIT_STEPS + _FIT_CELL_STEPS * trace.points.values.size, _FIT_SHARE * budget)
    brief = work.capped(steps).within(FIT_TIME_SHARE * work.seconds_left())
    return trace.best_fit(labels, brief)[0]
