"""Clopper and Pearson's exact limit for one rule, and by the union bound for N of them."""

import math
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from vcgrowth.bounds._balls import ln
from vcgrowth.bounds._search import least_chance
from vcgrowth.bounds._stepped import Stepped
from vcgrowth.bounds._tails import ln_binomial_tail


@dataclass
class Binomial(Stepped):
    """risk ≤ the v at which P(Binomial(l, v) ≤ k) = η/N"""

    name = "binomial"
    assumptions = "N rules, the training error"
    counts_rules = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self._ln_rules = ln(self._rules())

    def _exact_risk(self, errors: int, size: int, eta: float) -> Fraction:
        if errors >= size:
            return Fraction(1)
        threshold = ln(eta) - self._ln_rules
        return Fraction(least_chance(lambda v: ln_binomial_tail(errors, size, v) <= threshold))

    def surprise(self, size: int, epsilon: arb) -> arb:
        errors, risk = self._allowed_errors(size), self.rate() + epsilon
        # A lower risk only raises the tail, so round down.
        chance = min(float(risk), math.nextafter(1, 0))
        chance = chance if arb(chance) <= risk else math.nextafter(chance, 0)
        if errors >= size or not chance:
            return arb(0)
        return -ln_binomial_tail(errors, size, chance) - self._ln_rules
