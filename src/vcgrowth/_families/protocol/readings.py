"""Whether the choice of a reading of floats is also a choice among families."""

from vcgrowth._families.protocol.family import Family
from vcgrowth._points import Points
from vcgrowth._points.chosen_reading import Choice, choice_in


def reading_choice(family: Family, points: Points) -> Choice:
    """What a bound for this family must pay for. Both readings put floats in the same order."""
    return Choice() if family._abilities.sees == "order" else choice_in(points)
