"""What stumps and boxes share: they compare coordinates, one column at a time."""

from vcgrowth._families import generic
from vcgrowth._families.protocol.family import Family
from vcgrowth._families.protocol.line import refuse_symmetry
from vcgrowth._points import Points
from vcgrowth._work import Work


class CoordinatewiseFamily(Family):
    def _check(self, points: Points) -> None:
        if not points.dim:
            raise ValueError(f"X must have at least one column for {type(self).__name__}, not 0")

    def _count_directly(self, points: Points, work: Work) -> int:
        """Δ of at least one point."""
        raise NotImplementedError

    def _count(self, points: Points, work: Work, method: str = "auto") -> int:
        if method in ("lp", "exhaustive"):
            return generic.count(self, points, work, method)
        refuse_symmetry(self, method)
        return self._count_directly(points, work) if len(points) else 1

    def _realises_steps(self, points: Points) -> float:
        return 20_000 + (200 if points.values.dtype == object else 5) * points.values.size
