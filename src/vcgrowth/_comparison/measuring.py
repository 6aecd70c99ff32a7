"""Measure one family, stage by stage, each within its share of the steps and the time."""

import dataclasses
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, NamedTuple

from vcgrowth import bounds
from vcgrowth._base.limits import TooLargeError
from vcgrowth._base.types import Growth, Labels
from vcgrowth._comparison.curves import BoundedData, affordable_entropy, affordable_growth
from vcgrowth._comparison.row import Row
from vcgrowth._families.estimator import NotWithinError
from vcgrowth._families.generic.estimating import Effort
from vcgrowth._families.protocol.family import Family
from vcgrowth._families.protocol.readings import reading_choice
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._kernels.control import Stopped
from vcgrowth._measures.estimate_count import estimate_from_decisions, estimate_from_paths
from vcgrowth._measures.sampling.sources import DataSet
from vcgrowth._measures.vc_dimension.function import search_source
from vcgrowth._points import Points
from vcgrowth._work import Work
from vcgrowth._work.seeds import generator_for, root_seed

_STEPS_PER_SECOND = 10**9
_QUICK_FIT_STEPS = 10**7
# How long after the deadline the dimension, a rule and the count may still be sought.
_GRACE_SECONDS = 0.25

_MOST_PATHS = 10_000
_WANTED_ERROR = 0.03
# The price of a decision is a guess, so estimates of rising effort run until the clock stops one.
_DECIDING_SHARES = (1 / 16, 1, 16)


class Setting(NamedTuple):
    """What all families share. `eta` and `seconds` are those of one family."""

    points: Points
    labels: Labels | None
    eta: float
    sizes: list[int]
    confidence: float
    seconds: float
    seed: int


def measure(name: str, family: Family, setting: Setting, work: Work) -> Row:
    return _Measurement(family, setting).run(name, work)


@contextmanager
def _if_affordable() -> Iterator[None]:
    with suppress(Stopped, TooLargeError, MemoryError):
        yield


class _Measurement:
    def __init__(self, family: Family, setting: Setting) -> None:
        self.family, self.setting, self.points = family, setting, setting.points
        self.found: dict[str, Any] = {}
        self.notes: list[str] = []
        # Proved bounds on Δ: of a subset by its size, and of the whole.
        self.bound: Growth = lambda size: 1 << size
        self.least, self.most = 1, 1 << len(self.points.distinct[0])
        self.counted = False

    @cached_property
    def trace(self) -> Trace:
        self.family._check(self.points)
        return self.family._trace_on(self.points)

    def run(self, name: str, work: Work) -> Row:
        """Steps decide what a stage attempts, and the clock is a backstop."""
        stages = [
            (self._dimension, 0.15),
            (self._fit, 0.25),
            (self._count, 0.25),
            (self._estimate, 0.1),
            (self._entropy, 0.15),
            (self._growth, 0.1),
        ]
        start, used, seconds = time.monotonic(), 0.0, self.setting.seconds
        last = max(work.deadline, start) + _GRACE_SECONDS
        for stage, share in stages:
            used += share
            # A stage may use some time that others left, and pays only in part for their overruns.
            now, own = time.monotonic(), share * seconds
            deadline = min(max(start + used * seconds, now + own / 2), now + 2 * own, last)
            if now > work.deadline and stage in (self._estimate, self._entropy, self._growth):
                self.notes.append("no time was left for all the curves")
                break
            steps = math.ceil(own * _STEPS_PER_SECOND)
            try:
                stage(dataclasses.replace(work.local(), budget=steps, deadline=deadline))
            except NotWithinError as error:
                self.found, self.notes = {}, [str(error)]
            except Exception as error:
                # A refusal, or an error in a user's code, is the reason in its row. Ours are not.
                if not isinstance(error, ValueError) and not self.family._abilities.runs_user_code:
                    raise
                kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
                self.notes.append(f"{kind}{error}")
            if "vc_lower" not in self.found:
                break
            if callable(work.progress):
                work.progress(used)
        if "vc_lower" in self.found:
            self._settle_count()
        if "errors" in self.found:
            self._guarantee()
        note, seconds = "; ".join(dict.fromkeys(self.notes)), time.monotonic() - start
        return Row(name, self.family, **self.found, seconds=seconds, note=note)

    def _dimension(self, work: Work) -> None:
        source = DataSet(self.trace)
        self.found["capacity"] = self.family.capacity(self.points.dim)
        # The worst case takes no time, and stands if no better bound is found.
        growth, distinct = self.family.growth(self.points.dim), len(self.points.distinct[0])
        self.bound = lambda size: growth(min(size, distinct))
        self.most = min(self.most, self.bound(distinct))
        seed = root_seed(self.setting.seed)
        _, rows, upper, _ = search_source(source, work.seconds_left(), seed, work)
        self.found |= {"vc_lower": len(rows), "vc_upper": int(upper)}
        self._seen_on_subset(1 << len(rows))

    def _seen_on_subset(self, count: int) -> None:
        if not self.family._abilities.abstains:
            self.least = max(self.least, count)

    def _fit(self, work: Work) -> None:
        labels = self.setting.labels
        if labels is None:
            return
        # Quicker fits first, since one that the clock stops leaves no rule.
        steps = work.budget or 0
        quick = min(_QUICK_FIT_STEPS, steps)
        for budget in sorted({quick, max(quick, steps // 5), steps}):
            with _if_affordable():
                brief = dataclasses.replace(work, budget=budget)
                rule, proved = self.trace.best_fit(labels, brief)
                rule, errors = rule._fitted_on(self.points), self.trace.errors(rule, labels, work)
                exact = errors == 0 or bool(proved and self.family.exact)
                if errors <= self.found.get("errors", errors):
                    self.found |= {"rule": rule, "errors": errors, "errors_exact": exact}
                if exact or not self.family.exact:
                    return
        if "errors" not in self.found:
            self.notes.append("no rule was fitted in time")

    def _count(self, work: Work) -> None:
        with _if_affordable():
            self.bound = self.trace.upper_bound(work)
            self.most = min(self.most, self.bound(len(self.points)))
        if (enclosing := self.trace.enclosing()) is not self.trace:
            with _if_affordable():
                self.most = min(self.most, enclosing.count(work))
        with _if_affordable():
            count = int(self.trace.count(work))
            self.least, self.counted = max(self.least, count), True
            self.most = count if self.family.exact else self.most

    def _estimate(self, work: Work) -> None:
        if self.least >= self.most or self.counted:
            return
        if not self.family._abilities.estimates:
            self._estimate_from_decisions(work)
            return
        # A small batch first, since one that the clock stops leaves nothing.
        samples = int(min((work.budget or 0) / 2 / max(self.trace.sample_steps(), 1), _MOST_PATHS))
        with _if_affordable():
            self.most = min(self.most, self.trace.count_bound(work))
            for batch in filter(None, (samples // 8, samples)):
                seed = root_seed(generator_for(self.setting.seed, batch))
                found = estimate_from_paths(self.trace, batch, self.setting.confidence, seed, work)
                self._set_count("estimated", found.log2, found.low, found.high)
        if "log2" in self.found and not found.reliable:
            self.notes.append("the estimate's weights are uneven, so it is rough")

    def _estimate_from_decisions(self, work: Work) -> None:
        setting, found, steps = self.setting, None, work.budget or 0
        work = dataclasses.replace(work, budget=2 * _DECIDING_SHARES[-1] * steps)
        with _if_affordable():
            for index, share in enumerate(_DECIDING_SHARES):
                effort = Effort(share * steps, _WANTED_ERROR)
                seed = root_seed(generator_for(setting.seed, index))
                found = estimate_from_decisions(self.trace, effort, setting.confidence, seed, work)
        if found is None:
            return
        if found.method == "listing":
            self.least = max(self.least, found.samples)
        elif found.method == "share" or not self.trace.estimates_fall_short():
            least = math.log2(self.least) if self.family.exact else 0.0
            limits = found.log2, found.low, found.high
            most = math.log2(max(self.most, 1))
            self._set_count("estimated", *(min(max(bits, least), most) for bits in limits))
            if not found.reliable:
                self.notes.append("the estimate's samples are few or uneven, so it is rough")

    def _entropy(self, work: Work) -> None:
        source, setting = BoundedData(self.trace, self.bound), self.setting
        self.found["entropy"] = affordable_entropy(
            source, setting.sizes, setting.confidence, setting.seed, work
        )

    def _growth(self, work: Work) -> None:
        source = BoundedData(self.trace, self.bound)
        curve = affordable_growth(source, self.setting.sizes, self.setting.seed, work)
        self.found["growth"] = curve
        self._seen_on_subset(max(curve.counts if curve else [1]))

    def _settle_count(self) -> None:
        low, high = math.log2(self.least), math.log2(max(self.most, 1))
        if not self.family._abilities.abstains:
            self.found["vc_upper"] = min(self.found["vc_upper"], max(self.most.bit_length() - 1, 0))
        if self.least >= self.most:
            self.found["count"] = self.most
            self._set_count("exact", high, high, high)
        elif not self.family.exact and "log2" in self.found:
            self.notes.append("the estimate is of the labellings that it fits")
        elif not self.family.exact:
            self._set_count("lower bound", low, low, high)
            self.notes.append("a failed fit proves nothing, so Δ is only bounded")
        elif "log2" not in self.found:
            self._set_count("upper bound", high, low, high)
            self.notes.append("too costly to count in the time")

    def _set_count(self, kind: str, bits: float, low: float, high: float) -> None:
        self.found |= {"log2": float(bits), "log2_low": float(low), "log2_high": float(high)}
        self.found |= {"log2_kind": kind, "entropy_per_point": float(bits) / len(self.points)}

    def _guarantee(self) -> None:
        """The better of two bounds, each with half of this family's η.

        Both hold for all rules at once, so the rule need not be the best. Only the worst-case
        growth and a proved upper bound on Δ go in, never an estimate or a count that was found.
        """
        given = {"errors": self.found["errors"], "size": len(self.points)}
        given["eta"] = reading_choice(self.family, self.points).share_of(self.setting.eta / 2)
        if not given["eta"]:
            self.notes.append('a risk bound on so many columns needs floats="decimal" or "binary"')
            self.found |= {"risk_bound": 1.0, "risk_method": "count"}
            return
        growth = self.family.growth(self.points.dim)
        # Rules that abstain on these points may label a ghost sample in any way that theory allows.
        most = growth(len(self.points)) if self.family._abilities.abstains else self.most
        offers = [bounds.risk_from_count(most, **given)]
        with suppress(ValueError):
            offers.insert(0, bounds.risk("hypergeometric", growth=growth, **given))
        risk = min(offer for offer in offers if offer.guaranteed)
        self.found |= {"risk_bound": float(risk), "risk_method": risk.method}
