"""Monotone threshold gates: AND, OR, and what the output unit of a network can be.

The gates of k inputs are found by trying all sorted weights up to a known bound.
"""

import itertools
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from vcgrowth._base.types import Labels

# Every threshold function of this many variables has whole weights up to these (Muroga, "Threshold
# logic and its applications", 1971). A test compares the gates with the counts for cubes.
_HEAVIEST = {1: 1, 2: 1, 3: 2, 4: 3, 5: 5, 6: 9}
MOST_INPUTS = max(_HEAVIEST)


class Gate(NamedTuple):
    """1 where the positive weights of the inputs that are 1 sum to at least the threshold."""

    weights: tuple[int, ...]
    threshold: int

    def output(self, inputs: Labels) -> Labels:
        """For a row of labels from each input."""
        return np.array(self.weights) @ inputs >= self.threshold

    def causes(self, label: bool) -> list[tuple[int, ...]]:
        """The minimal sets of inputs that give the output this label by having it."""
        needed = self.threshold if label else sum(self.weights) - self.threshold + 1
        heaviest_first = sorted(range(len(self.weights)), key=lambda i: -self.weights[i])
        return list(self._reaching(needed, heaviest_first))

    def _reaching(self, needed: int, inputs: list[int]) -> Iterator[tuple[int, ...]]:
        if needed <= 0:
            yield ()
            return
        for place, first in enumerate(inputs):
            if sum(self.weights[i] for i in inputs[place:]) < needed:
                return
            for rest in self._reaching(needed - self.weights[first], inputs[place + 1 :]):
                yield first, *rest


def all_of(inputs: int) -> Gate:
    return Gate((1,) * inputs, inputs)


def any_of(inputs: int) -> Gate:
    return Gate((1,) * inputs, 1)


@cache
def threshold_gates(inputs: int) -> list[Gate]:
    """One for each threshold function that needs all its inputs, up to their order and negation."""
    cube = np.array(list(itertools.product([0, 1], repeat=inputs)))
    choices = itertools.combinations_with_replacement(range(1, _HEAVIEST[inputs] + 1), inputs)
    gates: dict[bytes, Gate] = {}
    for weights in sorted(choices, key=sum):
        sums = cube @ weights
        thresholds = np.unique(sums)[1:]
        tables = sums >= thresholds[:, None]
        # If the lightest input matters, all do.
        matters = (tables[:, : len(cube) // 2] != tables[:, len(cube) // 2 :]).any(axis=1)
        for threshold, table in zip(thresholds[matters].tolist(), tables[matters], strict=True):
            gates.setdefault(table.tobytes(), Gate(weights, threshold))
    return list(gates.values())
