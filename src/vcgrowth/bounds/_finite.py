"""Bounds for one rule, and by the union bound for N of them."""

import math
from dataclasses import dataclass

from flint import arb

from vcgrowth._base import checks
from vcgrowth.bounds._balls import ln
from vcgrowth.bounds._method import Method


@dataclass
class _UnionBound(Method):
    sides: int = 2

    counts_rules = True

    def __post_init__(self) -> None:
        rules = self._rules()
        if self.sides not in (1, 2):
            raise ValueError(f"sides must be 1 or 2, not {self.sides!r}")
        self._ln_events = ln(int(self.sides) * rules)

    def is_two_sided(self) -> bool:
        return self.sides == 2


@dataclass
class Hoeffding(_UnionBound):
    """η = sides·N·exp(−2ε²l)"""

    name = "hoeffding"
    assumptions = "N rules, fixed in advance"

    def deviation(self, size: int, surprise: arb) -> arb:
        return ((self._ln_events + surprise) / (2 * size)).sqrt()

    def surprise(self, size: int, epsilon: arb) -> arb:
        return 2 * size * epsilon**2 - self._ln_events


@dataclass
class Bernstein(_UnionBound):
    """η = sides·N·exp(−ε²l / 2(σ² + Lε/3)). The defaults hold for any 0/1 loss."""

    variance: float = 0.25
    scale: float = 1.0

    name = "bernstein"
    assumptions = "N rules; losses of known variance"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.variance = checks.positive("variance", self.variance) if self.variance != 0 else 0
        self.scale = checks.positive("scale", self.scale)
        if math.inf in (self.variance, self.scale):
            raise ValueError("variance and scale must be finite, not inf")

    def deviation(self, size: int, surprise: arb) -> arb:
        rate = (self._ln_events + surprise) / size
        linear = rate * self.scale / 3
        return linear + (linear**2 + 2 * rate * self.variance).sqrt()

    def surprise(self, size: int, epsilon: arb) -> arb:
        spread = self.variance + epsilon * self.scale / 3
        return size * epsilon**2 / (2 * spread) - self._ln_events

    def largest_deviation(self) -> float:
        return self.scale
