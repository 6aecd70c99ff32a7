"""The best fit for rational weights of any length, from fits with weights of 48 bits.

Weights that cannot be shortened are rounded against the best rule so far: up where it errs, and
down elsewhere. A rule that is the best even then is the best. Only a near tie defeats that, and a
branch and bound then fixes the label of one row at a time. docs/algorithms/weights.md has more.
"""

from __future__ import annotations

import dataclasses
import math
from typing import TYPE_CHECKING

import numpy as np

from vcgrowth._base.types import Array, Labels
from vcgrowth._base.weights import MOST_WEIGHT, rounded, weight_of
from vcgrowth._exact.short_weights import short_weights
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth._work import Work

if TYPE_CHECKING:
    from vcgrowth._families.protocol.trace import Trace

# The fits that settle near ties share one budget. None of them gets less than a brief fit takes.
_MOST_FITS = 1000
_LEAST_STEPS = 3 * 10**7


def whole_weights(weights: Array) -> Array:
    """Python's ints in the same proportion as these ints and fractions."""
    exact = weights.tolist()
    scale = math.lcm(*{each.denominator for each in exact})
    return np.array([each.numerator * (scale // each.denominator) for each in exact], dtype=object)


def best_fit(trace: Trace, labels: Labels, weights: Array, work: Work) -> tuple[Rule, bool]:
    weights = whole_weights(weights)
    # Where nothing can be proved, a model is better served by the true proportions.
    if trace.family.exact and (short := short_weights(weights, MOST_WEIGHT)) is not None:
        return trace.best_fit(labels, work, short.astype(np.int64))
    rule, proved = trace.best_fit(labels, work, rounded(weights))
    if not (proved and trace.family.exact):
        return rule, False
    # A checkpoint's tasks belong to the first weights.
    search = _Search(trace, labels, weights, rule, dataclasses.replace(work, journal=None))
    proved = search.prove()
    return search.rule, proved


class _Search:
    """A node maps some rows to whether they are wrong, and stands for the rules that agree."""

    def __init__(
        self, trace: Trace, labels: Labels, weights: Array, rule: Rule, work: Work
    ) -> None:
        self._trace, self._labels, self._weights, self._work = trace, labels, weights, work
        self.rule, self._wrong = rule, trace.predictions(rule, work) != labels
        self._cost = weight_of(self._wrong, weights)

    def prove(self) -> bool:
        work, fits = self._work, math.inf
        further = work.local()
        if work.budget is not None:
            fits = min(max(work.budget / _LEAST_STEPS, 2), _MOST_FITS)
            further = work.capped(work.budget / fits)
        stack: list[dict[int, bool]] = [{}]
        while stack and self._cost:
            if fits < 1 or (children := self._expand(stack.pop(), work)) is None:
                return False
            stack += children
            fits, work = fits - 1, further
        return True

    def _expand(self, node: dict[int, bool], work: Work) -> list[dict[int, bool]] | None:
        """The nodes that may still hold a better rule, or None if the fit is not proved."""
        fixed, erring = np.zeros((2, len(self._labels)), dtype=bool)
        fixed[list(node)], erring[list(node)] = True, list(node.values())
        if (paid := weight_of(erring, self._weights)) >= self._cost:
            return []
        free, room = np.where(fixed, 0, self._weights), MOST_WEIGHT // (len(node) + 1) - 1
        short, unit = short_weights(free, room), free.sum() // (room - len(free)) + 1
        near = np.where(self._wrong, -(-free // unit), free // unit) if short is None else short
        # A fixed row outweighs all the free ones.
        stakes = np.where(fixed, near.sum() + 1, near).astype(np.int64)
        rule, proved = self._trace.best_fit(self._labels ^ erring, work, stakes)
        wrong = self._trace.predictions(rule, work) != self._labels
        # A rule's free rows cost at least this much more than those of the best rule so far.
        excess = unit * (weight_of(wrong, near) - weight_of(self._wrong, near))
        least = paid + weight_of(self._wrong, free) + excess
        differing = wrong != self._wrong
        if (cost := weight_of(wrong, self._weights)) < self._cost:
            self.rule, self._wrong, self._cost = rule, wrong, cost
        if not proved:
            return None
        if (wrong != erring)[fixed].any() or short is not None or least >= self._cost:
            return []
        row = max(np.flatnonzero(~fixed).tolist(), key=lambda i: (differing[i], free[i]))
        return [node | {row: not self._wrong[row]}, node | {row: bool(self._wrong[row])}]
