"""What every bound can be asked. Its arguments are checked, and its answers rounded up."""

from dataclasses import dataclass
from typing import ClassVar

from flint import arb

from vcgrowth.bounds._balls import ln, rounded_up
from vcgrowth.bounds._log_growth import LogGrowth
from vcgrowth.bounds._search import least_lasting_size


@dataclass
class Method:
    """A bound for one family. Further fields of a subclass are its options."""

    growth: LogGrowth

    name: ClassVar[str]
    assumptions: ClassVar[str]
    #: Whether it holds only for a finite number of rules.
    counts_rules: ClassVar[bool] = False

    def _rules(self) -> int:
        if self.growth.rules is None:
            raise ValueError(
                f"{self.name!r} is defined only for a finite number of rules, so growth must be "
                "an int. For a growth function, use a method such as 'vapnik'."
            )
        return self.growth.rules

    def deviation(self, size: int, surprise: arb) -> arb:
        """ε, where `surprise` is ln(1/η)."""
        raise NotImplementedError

    def surprise(self, size: int, epsilon: arb) -> arb:
        """ln(1/η), which is at most 0 where nothing can be said."""
        raise NotImplementedError

    def epsilon(self, size: int, eta: float) -> float:
        return rounded_up(self.deviation(size, -ln(eta)))

    def probability(self, size: int, epsilon: float) -> float:
        surprise = self.surprise(size, arb(epsilon))
        # The cap keeps the exponential within what a float holds.
        return min(rounded_up((-surprise.min(arb(800))).exp()), 1.0) if surprise > 0 else 1.0

    def sample_size(self, epsilon: float, eta: float) -> int:
        return least_lasting_size(lambda size: self.epsilon(size, eta) <= epsilon)

    def risk(self, errors: int, size: int, eta: float) -> float:
        return rounded_up(arb(errors) / size + self.deviation(size, -ln(eta)))

    def is_two_sided(self) -> bool:
        return True

    def largest_deviation(self) -> float:
        """The ε that holds without any sample."""
        return 1.0

    def ghost_size(self, size: int, eta: float) -> int | None:
        return None
