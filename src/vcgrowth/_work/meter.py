"""Steps counted as they go, for work whose size cannot be known ahead."""

from vcgrowth._work.options import Work


class Meter:
    def __init__(self, what: str, work: Work) -> None:
        self.spent, self.budget, self._what = 0.0, work.budget, f"So far, {what}"

    def spend(self, steps: float) -> None:
        self.spent += steps
        if self.budget is not None and self.spent > self.budget:
            Work(budget=self.budget).require(self.spent, self._what)
