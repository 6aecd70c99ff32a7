"""The axes that a plot draws on."""

from typing import TYPE_CHECKING

from vcgrowth._base.checks import import_extra

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def axes_for(ax: "Axes | None") -> "Axes":
    """The caller's axes, or those of a new pyplot figure."""
    if ax is not None:
        return ax
    return import_extra("matplotlib.pyplot", "plot").subplots(layout="constrained")[1]
