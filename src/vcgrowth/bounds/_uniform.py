"""Two-sided bounds from a growth function, with one ε for all rules."""

import math
from dataclasses import dataclass

from flint import arb

from vcgrowth.bounds._balls import ln
from vcgrowth.bounds._method import Method


class VC(Method):
    """η = 3·m(2l)·exp(−ε²(l − 1)/4)"""

    name = "vc"
    assumptions = "m(2l)"

    def ln_factor(self, size: int) -> arb:
        return ln(3) + self.growth(2 * size)

    def deviation(self, size: int, surprise: arb) -> arb:
        if size == 1:
            return arb(math.inf)
        return 2 * ((self.ln_factor(size) + surprise) / (size - 1)).sqrt()

    def surprise(self, size: int, epsilon: arb) -> arb:
        return epsilon**2 * (size - 1) / 4 - self.ln_factor(size)


@dataclass
class VCCapacity(VC):
    """η = 4.5·(2l)^r / r!·exp(−ε²(l − 1)/4)"""

    name = "vc-capacity"
    assumptions = "VC dimension r; 1.5·(2l)^r / r!"

    def __post_init__(self) -> None:
        if self.growth.capacity is None:
            raise ValueError(
                f"{self.name!r} is defined only for a known VC dimension, so growth must carry "
                "one, as vcgrowth.bounds.sauer(d) and family.growth(dim) do"
            )
        self._capacity = self.growth.capacity

    def ln_factor(self, size: int) -> arb:
        if 2 * size <= self._capacity + 1:
            # The majorant is no bound here.
            return ln(3) + 2 * size * ln(2)
        return self.ln_majorant(2 * size, self._capacity)

    def ln_majorant(self, points: int, capacity: int) -> arb:
        return ln(4.5) + capacity * ln(points) - arb(capacity + 1).lgamma()


class VCClosed(VCCapacity):
    """ε = 2·√((r(ln(2l/r) + 1) − ln(η/5)) / (l − 1))"""

    name = "vc-closed"
    assumptions = "VC dimension r; (2e·l/r)^r"

    def ln_majorant(self, points: int, capacity: int) -> arb:
        return ln(5) + capacity * (ln(points) - ln(max(capacity, 1)) + 1)


class VC1971(Method):
    """ε = √((8/l)·ln(4·m(2l)/η))"""

    name = "vc-1971"
    assumptions = "m(2l)"

    def deviation(self, size: int, surprise: arb) -> arb:
        return (8 * (ln(4) + self.growth(2 * size) + surprise) / size).sqrt()

    def surprise(self, size: int, epsilon: arb) -> arb:
        return size * epsilon**2 / 8 - ln(4) - self.growth(2 * size)


class Vapnik(Method):
    """ε = 1/l + √(ln(4·m(2l)/η) / l)"""

    name = "vapnik"
    assumptions = "m(2l)"

    def deviation(self, size: int, surprise: arb) -> arb:
        return 1 / arb(size) + ((ln(4) + self.growth(2 * size) + surprise) / size).sqrt()

    def surprise(self, size: int, epsilon: arb) -> arb:
        spare = epsilon - 1 / arb(size)
        return size * spare**2 - ln(4) - self.growth(2 * size) if spare > 0 else arb(0)


class VCShort(VCClosed):
    """ε = √((r(ln(2l/r) + 1) − ln(η/5)) / (l − 1)), or that of "vapnik" if it is larger"""

    name = "vc-short"
    assumptions = "VC dimension r; never below vapnik"

    def deviation(self, size: int, surprise: arb) -> arb:
        if size == 1:
            return arb(math.inf)
        proved = Vapnik(self.growth).deviation(size, surprise)
        return proved.max(super().deviation(size, surprise) / 2)

    def surprise(self, size: int, epsilon: arb) -> arb:
        return Vapnik(self.growth).surprise(size, epsilon).min(super().surprise(size, 2 * epsilon))


class Rademacher(Method):
    """ε = √(2·ln(2l·m(l))/l) + √((2/l)·ln(1/η)) + 1/l"""

    name = "rademacher"
    assumptions = "m(l)"

    def _floor(self, size: int) -> arb:
        return (2 * (ln(2 * size) + self.growth(size)) / size).sqrt() + 1 / arb(size)

    def deviation(self, size: int, surprise: arb) -> arb:
        return self._floor(size) + (2 * surprise / size).sqrt()

    def surprise(self, size: int, epsilon: arb) -> arb:
        spare = epsilon - self._floor(size)
        return size * spare**2 / 2 if spare > 0 else arb(0)


class Parrondo(Method):
    """ε = √((2ε + ln(6·m(2l)/η)) / l)"""

    name = "parrondo"
    assumptions = "m(2l)"

    def deviation(self, size: int, surprise: arb) -> arb:
        return (1 + (1 + size * (ln(6) + self.growth(2 * size) + surprise)).sqrt()) / size

    def surprise(self, size: int, epsilon: arb) -> arb:
        return size * epsilon**2 - 2 * epsilon - ln(6) - self.growth(2 * size)


class Devroye(Method):
    """ε = √((4ε(1 + ε) + ln(4·m(l²)/η)) / 2l)"""

    name = "devroye"
    assumptions = "m(l²)"

    def deviation(self, size: int, surprise: arb) -> arb:
        if size <= 2:
            return arb(math.inf)
        constant = ln(4) + self.growth(size**2) + surprise
        return (1 + (1 + (size - 2) * constant / 2).sqrt()) / (size - 2)

    def surprise(self, size: int, epsilon: arb) -> arb:
        return 2 * (size - 2) * epsilon**2 - 4 * epsilon - ln(4) - self.growth(size**2)
