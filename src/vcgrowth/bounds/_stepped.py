"""Bounds that invert a tail at a whole number of errors, so that ε is a sawtooth in the size."""

import math
from fractions import Fraction

from vcgrowth.bounds._balls import MAX_SIZE
from vcgrowth.bounds._relative import ErrorDependent
from vcgrowth.bounds._search import first_true

# A rate of k/l stands for k errors, although its float may be a little less.
_RATE_SLACK = 1 + Fraction(1, 2**52)
_MOST_TEETH = 100


class Stepped(ErrorDependent):
    def _exact_risk(self, errors: int, size: int, eta: float) -> Fraction:
        raise NotImplementedError

    def _allowed_errors(self, size: int) -> int:
        return math.floor(Fraction(self.rate()) * _RATE_SLACK * size)

    def risk(self, errors: int, size: int, eta: float) -> float:
        return _not_below(self._exact_risk(errors, size, eta))

    def epsilon(self, size: int, eta: float) -> float:
        risk = self._exact_risk(self._allowed_errors(size), size, eta)
        return _not_below(max(risk - Fraction(self.rate()), Fraction(0)))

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
