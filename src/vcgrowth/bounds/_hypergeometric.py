"""The hypergeometric tail inversion bound of Leboeuf, LeBlanc and Marchand."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from vcgrowth._base import checks
from vcgrowth.bounds._balls import MAX_SIZE, ln
from vcgrowth.bounds._ghost import best_ghost
from vcgrowth.bounds._relative import ErrorDependent
from vcgrowth.bounds._search import first_true
from vcgrowth.bounds._tails import ln_hypergeometric_tail

# A rate of k/l stands for k errors, although its float may be a little less.
_RATE_SLACK = 1 + Fraction(1, 2**52)
_SURPRISE_STEP = 2.0**-30
_MOST_SURPRISE = 744
_MOST_TEETH = 100


@dataclass
class Hypergeometric(ErrorDependent):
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

    def _allowed_errors(self, size: int) -> int:
        return math.floor(Fraction(self.rate()) * _RATE_SLACK * size)

    def risk(self, errors: int, size: int, eta: float) -> float:
        return _not_below(self._exact_risk(errors, size, eta))

    def epsilon(self, size: int, eta: float) -> float:
        risk = self._exact_risk(self._allowed_errors(size), size, eta)
        return _not_below(max(risk - Fraction(self.rate()), Fraction(0)))

    def probability(self, size: int, epsilon: float) -> float:
        # The ghost sample depends on η, so η is found by bisecting its logarithm.
        def eta(steps: int) -> float:
            return math.exp(-steps * _SURPRISE_STEP)

        def fails(steps: int) -> bool:
            return self.epsilon(size, eta(steps)) > epsilon

        return eta(first_true(fails, 0, int(_MOST_SURPRISE / _SURPRISE_STEP)) - 1)

    def sample_size(self, epsilon: float, eta: float) -> int:
        size = super().sample_size(epsilon, eta)
        rate = self.rate()
        if rate == 0:
            return size
        # ε jumps by about 1/l whenever one more error is allowed, and falls by ε/2l a step. So
        # it may fail again just after such a jump, within some 2/ε sizes.
        reach = min(math.ceil(4 * rate / epsilon) + 2, _MOST_TEETH)

        def holds(size: int) -> bool:
            return self.epsilon(size, eta) <= epsilon

        def jump(errors: int) -> int:
            return math.ceil(errors / (Fraction(rate) * _RATE_SLACK))

        allowed = self._allowed_errors(size)
        jumps = [jump(k) for k in range(allowed + 1, allowed + reach + 1)]
        last = next((n for n in reversed(jumps) if n < MAX_SIZE and not holds(n)), None)
        if last is None:
            return size
        step = 1
        while not holds(last + step):
            step *= 2
        return first_true(holds, last, last + step)


def _not_below(number: Fraction) -> float:
    nearest = float(number)
    return nearest if nearest >= number else math.nextafter(nearest, math.inf)
