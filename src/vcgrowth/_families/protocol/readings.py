"""Whether the choice of a reading of floats is also a choice among families."""

from vcgrowth._families.protocol.alternatives import Alternatives
from vcgrowth._families.protocol.coordinatewise import CoordinatewiseFamily
from vcgrowth._families.protocol.family import Family
from vcgrowth._families.protocol.identity import is_ours
from vcgrowth._families.protocol.line import LineFamily
from vcgrowth._points import Points
from vcgrowth._points.chosen_reading import Choice, choice_in


def reading_choice(family: Family, points: Points) -> Choice:
    """What a bound for this family on these points must pay for."""
    return Choice() if _needs_only_order(family) else choice_in(points)


def _needs_only_order(family: Family) -> bool:
    """Both readings put floats in the same order."""
    if not is_ours(type(family)):
        return False
    if isinstance(family, Alternatives):
        return all(map(_needs_only_order, family._parts))
    return isinstance(family, LineFamily | CoordinatewiseFamily)
