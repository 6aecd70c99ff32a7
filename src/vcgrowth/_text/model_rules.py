"""A fitted linear model or decision tree as one of our rules, which can be read."""

from fractions import Fraction
from typing import Any

import numpy as np

from vcgrowth._base.types import Array
from vcgrowth._families.hyperplanes import HyperplaneRule
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth._families.tree_rule import Split, TreeRule

# Trees compare in 32-bit floats, so further digits of a threshold mean nothing.
_THRESHOLD_DIGITS = 7
_MOST_DEPTH = 20


def readable_rule(model: Any, dim: int) -> Rule | None:
    """Up to rounding, and in the data's own units, if the model at most rescales its columns."""
    from sklearn import linear_model, svm
    from sklearn.pipeline import Pipeline
    from sklearn.tree import DecisionTreeClassifier

    *steps, last = [step for _, step in model.steps] if type(model) is Pipeline else [model]
    if (scaling := _scaling(steps, dim)) is None or len(getattr(last, "classes_", ())) != 2:
        return None
    scale, shift = scaling
    if type(last) is DecisionTreeClassifier and last.get_depth() <= _MOST_DEPTH:
        return TreeRule(_subtree(last.tree_, 0, scale, shift))
    # By exact type, since a subclass may predict in another way.
    is_linear = type(last) in (
        linear_model.LogisticRegression,
        linear_model.LogisticRegressionCV,
        linear_model.Perceptron,
        linear_model.RidgeClassifier,
        linear_model.SGDClassifier,
        svm.LinearSVC,
    )
    if not (is_linear or (type(last) is svm.SVC and last.kernel == "linear")):
        return None
    weights = np.ravel(last.coef_)
    bias = float(np.ravel(last.intercept_)[0] + weights @ shift)
    return HyperplaneRule(tuple(map(Fraction, (weights * scale).tolist())), Fraction(bias))


def _scaling(steps: list[Any], dim: int) -> tuple[Array, Array] | None:
    """The steps turn x into scale·x + shift."""
    from sklearn.preprocessing import MinMaxScaler, StandardScaler

    scale, shift = np.ones(dim), np.zeros(dim)
    for step in steps:
        if type(step) is StandardScaler:
            mean = step.mean_ if step.with_mean else 0
            spread = step.scale_ if step.with_std else 1
            scale, shift = scale / spread, (shift - mean) / spread
        elif type(step) is MinMaxScaler and not step.clip:
            scale, shift = scale * step.scale_, shift * step.scale_ + step.min_
        else:
            return None
    return scale, shift


def _subtree(tree: Any, node: int, scale: Array, shift: Array) -> Split | bool:
    children = tree.children_left[node], tree.children_right[node]
    if children[0] == children[1]:
        return bool(tree.value[node].argmax())
    column = int(tree.feature[node])
    threshold = (tree.threshold[node] - shift[column]) / scale[column]
    below, above = (_subtree(tree, child, scale, shift) for child in children)
    return Split(column, Fraction(f"{threshold:.{_THRESHOLD_DIGITS}g}"), below, above)
