"""The labellings that a scikit-learn classifier reproduces when it is fitted to them."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from vcgrowth._base.checks import import_extra
from vcgrowth._base.quiet import quiet_thread
from vcgrowth._base.types import Array, Labels
from vcgrowth._families.protocol.abilities import Abilities
from vcgrowth._families.protocol.built_in import BuiltIn
from vcgrowth._families.protocol.identity import describe
from vcgrowth._families.protocol.proofs import Obstruction, Rule
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._families.sklearn_seeds import seeded_clone
from vcgrowth._points import Points
from vcgrowth._work import Work

_ROOMY_SIZE = 200

# Fits take turns: liblinear and libsvm keep one random state per process, and so do the filters
# of warnings.
_turn = threading.RLock()


def _new_turn() -> None:
    global _turn
    _turn = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_new_turn)


@contextmanager
def _quietly() -> Iterator[None]:
    """Labellings that cannot be fitted are expected here, so a model's warnings say nothing."""
    # The model stays in this thread, since workers of its own would not be quiet.
    alone = import_extra("joblib", "sklearn").parallel_config
    with _turn, quiet_thread(), alone(backend="sequential"):
        yield


@dataclass(frozen=True, repr=False, eq=False)
class EstimatorRule(Rule):
    """A fitted clone, or for a labelling of one class a constant `DummyClassifier`."""

    model: Any
    # scikit-learn's settings during the fit, on which the steps of a pipeline may rely.
    _settings: dict[str, Any] | None = field(default=None, kw_only=True)

    def _labels(self, points: Points) -> Labels:
        if not len(points):
            return np.zeros(0, dtype=bool)
        with _quietly(), import_extra("sklearn", "sklearn").config_context(**self._settings or {}):
            return np.asarray(self.model.predict(_as_floats(points))).reshape(len(points)) == 1


class _EstimatorTrace(Trace["Estimator"]):
    def decision_steps(self) -> float:
        return self.family._members * (10**6 + 1000 * self.points.values.size)

    def separate(self, labels: Labels, work: Work) -> Rule | Obstruction:
        first = self.points.distinct[0]
        rule, errors = self.distinct()._fit(labels[first], work)
        return Obstruction(first) if errors else rule

    def owns(self, rule: Rule) -> bool:
        return isinstance(rule, EstimatorRule)

    def best_fit(self, labels: Labels, work: Work) -> tuple[Rule, bool]:
        rule, errors = self._fit(labels, work)
        return rule, errors == 0

    @cached_property
    def _floats(self) -> Array:
        return _as_floats(self.points)

    def _fit(self, labels: Labels, work: Work) -> tuple[Rule, int]:
        """The fitted clone and its errors, or the better constant if that makes fewer."""
        work.check()
        ones = int(labels.sum())
        least = min(ones, len(labels) - ones)
        if least and (trained := self.family._train(self._floats, labels)) is not None:
            model, predicted = trained
            if (errors := np.count_nonzero(predicted != labels)) <= least:
                settings = import_extra("sklearn", "sklearn").get_config()
                rule = EstimatorRule(model, _reading=self.points.reading, _settings=settings)
                return rule, int(errors)
        constant = import_extra("sklearn.dummy", "sklearn").DummyClassifier()
        constant.fit(np.zeros((1, self.points.dim)), [int(ones > least)])
        return EstimatorRule(constant, _reading=self.points.reading), least


class Estimator(BuiltIn):
    """The labellings that a scikit-learn classifier, fitted to them, reproduces.

    A failed fit proves nothing, so all results are lower bounds. The two labellings of one class
    count as reproduced. It needs the extra `sklearn`.

    Parameters
    ----------
    model : classifier
        It is cloned for each fit. Every `random_state` of None in it becomes 0, also in its
        splitters and candidates, so that results repeat.

    Examples
    --------
    >>> import vcgrowth as vg
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> vg.count(vg.Estimator(DecisionTreeClassifier(max_depth=1)), [1, 2, 3, 4])
    LowerBound(8)
    """

    exact = False

    _trace_type = _EstimatorTrace
    _abilities = Abilities(runs_user_code=True, sees="nothing")

    def __init__(self, model: Any) -> None:
        base = import_extra("sklearn.base", "sklearn")
        if not isinstance(model, base.BaseEstimator) or not base.is_classifier(model):
            raise TypeError(
                f"model must be an instance of a scikit-learn classifier, not {model!r:.80}"
            )
        self._name = " ".join(repr(model).split())
        self._model = seeded_clone(model)
        settings = self._model.get_params()
        sizes = (size for name, size in settings.items() if name.endswith("n_estimators"))
        self._members = 1 + sum(size for size in sizes if isinstance(size, int))

    def __repr__(self) -> str:
        return f"Estimator({self._name})"

    def _identity(self) -> str:
        return f"Estimator {describe(self._model)}"

    def _check(self, points: Points) -> None:
        _as_floats(points)

    def _train(self, X: Array, labels: Labels) -> tuple[Any, Labels] | None:
        """None if the model rejects this labelling, such as for having too few of a class."""
        try:
            return self._fit_clone(X, labels)
        except np.linalg.LinAlgError:
            return None
        except (ValueError, IndexError):
            # A fault in the settings, or in the kind of data, also shows on many mixed copies of
            # the points, and is the user's to see.
            rows = np.arange(max(_ROOMY_SIZE, len(X)))
            mixed = np.random.default_rng(0).random(len(rows)) < 0.5
            with suppress(np.linalg.LinAlgError):
                self._fit_clone(X[rows % len(X)], mixed)
            return None

    def _fit_clone(self, X: Array, labels: Labels) -> tuple[Any, Labels]:
        model = import_extra("sklearn.base", "sklearn").clone(self._model)
        with _quietly():
            model.fit(X.copy(), labels.astype(int))
            return model, np.asarray(model.predict(X.copy())).reshape(len(X)) == 1


def _as_floats(points: Points) -> Array:
    try:
        return points.values.astype(np.float64)
    except OverflowError as error:
        raise ValueError("X has a number too large for the floats of an Estimator") from error
