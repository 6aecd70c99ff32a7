"""The hypergeometric tail inversion bound of Leboeuf, LeBlanc and Marchand."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from vcgrowth._base import checks
from vcgrowth.bounds._balls import MAX_SIZE, ln
from vcgrowth.bounds._ghost import best_ghost
from vcgrowth.bounds._search import first_true
from vcgrowth.bounds._stepped import Stepped
from vcgrowth.bounds._tails import ln_hypergeometric_tail

_SURPRISE_STEP = 2.0**-30
_MOST_SURPRISE = 744


@dataclass
class Hypergeometric(Stepped):
    """risk ≤ max(1, K − 1 − k) / g, with K the least at which the tail is ≤ η / (4·m(l + g))"""

    ghost: int | None = None

    name = "hypergeometric"
    assumptions = "m(l + g), the training error"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.ghost is not None:
            self.ghost = checks.whole("ghost", self.ghost, 1)
            if self.ghost > MAX_SIZE**2:
                raise ValueError(f"ghost must be at most {MAX_SIZE**2:.0e}")
        self._best_ghost = cache(best_ghost)

    def ghost_size(self, size: int, eta: float) -> int:
        return self.ghost or self._best_ghost(size, eta, self.growth)

    def _exact_risk(self, errors: int, size: int, eta: float) -> Fraction:
        if errors >= size:
            return Fraction(1)
        ghost = self.ghost_size(size, eta)
        total = size + ghost
        threshold = ln(eta) - ln(4) - self.growth(total)
        # With more than errors + ghost marked items the tail is 0.
        marked = first_true(
            lambda marked: ln_hypergeometric_tail(errors, size, marked, total) <= threshold,
            errors,
            errors + ghost + 1,
        )
        return Fraction(max(1, marked - 1 - errors), ghost)

    def probability(self, size: int, epsilon: float) -> float:
        # The ghost sample depends on η, so η is found by bisecting its logarithm.
        def eta(steps: int) -> float:
            return math.exp(-steps * _SURPRISE_STEP)

        def fails(steps: int) -> bool:
            return self.epsilon(size, eta(steps)) > epsilon

        return eta(first_true(fails, 0, int(_MOST_SURPRISE / _SURPRISE_STEP)) - 1)
