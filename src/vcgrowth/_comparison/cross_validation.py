"""Stratified k-fold cross-validation of a family's fit."""

from collections.abc import Sequence

import numpy as np

from vcgrowth._base.types import Indices, Labels
from vcgrowth._certification.methods import FIT_TIME_SHARE, good_fit
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._work import Work


def stratified_folds(
    classes: Sequence[Labels], folds: int, generator: np.random.Generator
) -> list[Indices]:
    """Deal the shuffled rows out class by class, so that each is spread as evenly as can be."""
    order = np.lexsort([generator.permutation(len(classes[0])), *classes])
    return [np.sort(order[fold::folds]) for fold in range(min(folds, len(order)))]


def cross_validated_error(
    trace: Trace, labels: Labels, folds: Sequence[Indices], work: Work
) -> tuple[float, bool]:
    """The share of rows that a fit without their fold gets wrong, and whether one ran out of time.

    The folds share the steps and the time.
    """
    errors, hurried, steps = 0, False, (work.budget or 0) / len(folds)
    for index, fold in enumerate(folds):
        work.check()
        seconds = work.seconds_left() / (len(folds) - index)
        own, training = work.capped(steps).within(seconds), np.delete(np.arange(len(trace)), fold)
        rule = good_fit(trace.take(training), labels[training], own)
        hurried |= own.seconds_left() <= (1 - FIT_TIME_SHARE) * seconds
        errors += trace.take(fold).errors(rule, labels[fold], work)
    return errors / len(trace), hurried
