"""Growth and entropy against the sample size, in bits."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from vcgrowth._base.types import Array
from vcgrowth._plots.axes import axes_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from vcgrowth._measures.entropy.result import EntropyCurve
    from vcgrowth._measures.growth_function.result import GrowthCurve


def plot_growth(curve: "GrowthCurve", ax: "Axes | None") -> "Axes":
    ax = axes_for(ax)
    sizes, order = np.unique(curve.sizes, return_index=True)

    def bits(counts: Sequence[int]) -> Array:
        return np.array([math.log2(max(counts[index], 1)) for index in order])

    found, upper, exact = bits(curve.counts), bits(curve.upper), curve.exact[order]
    (line,) = ax.plot(sizes, found, zorder=3)
    colour = line.get_color()
    _mark(ax, sizes, found, exact, "proved maximum", marker="o", color=colour)
    _mark(ax, sizes, found, ~exact, "lower bound", marker="^", color=colour, mfc="white")
    if not exact.all():
        _band(ax, sizes, found, upper, colour, "range of the maximum")
    theory = bits(curve.theory)
    if curve.sauer is not None and curve.sauer == curve.theory:
        _reference(
            ax, sizes, theory, "--", f"family's formula = Sauer's bound, d = {curve.capacity}"
        )
    else:
        _reference(ax, sizes, theory, "--", "family's formula")
        if curve.sauer is not None:
            _reference(ax, sizes, bits(curve.sauer), "-.", f"Sauer's bound, d = {curve.capacity}")
    highest = max(theory.max(), bits(curve.sauer or curve.theory).max())
    _reference(ax, sizes, sizes, ":", "all $2^l$ labellings")
    _finish(ax, f"Growth of {curve.family}", "log₂ Δ (bits)", highest)
    return ax


def plot_entropy(curve: "EntropyCurve", ax: "Axes | None", per_point: bool) -> "Axes":
    ax = axes_for(ax)
    sizes, order = np.unique(curve.sizes, return_index=True)
    scale = np.maximum(sizes, 1) if per_point else 1
    mean, low, high, annealed, upper = (
        values[order] / scale
        for values in (curve.mean, curve.low, curve.high, curve.annealed, curve.upper)
    )
    estimated, reliable = curve.estimated[order], curve.reliable[order]
    (line,) = ax.plot(sizes, mean, zorder=3)
    colour = line.get_color()
    name = "entropy" if curve.exact else "entropy, lower bound"
    hollow = {"color": colour, "mfc": "white"}
    _mark(ax, sizes, mean, ~estimated, name, marker="o", color=colour)
    _mark(ax, sizes, mean, estimated & reliable, "from estimated counts", marker="o", **hollow)
    _mark(ax, sizes, mean, ~reliable, "from unreliable estimates", marker="X", **hollow)
    whose = " for subsets of the data" if curve.source == "data" else ""
    _band(ax, sizes, low, high, colour, f"{100 * curve.confidence:.10g}% interval{whose}")
    ax.plot(sizes, annealed, "-.", color=colour, linewidth=1, label="annealed entropy")
    _reference(ax, sizes, upper, "--", "proved upper bound")
    _reference(ax, sizes, sizes / scale, ":", "all $2^l$ labellings")
    unit = "bits per point" if per_point else "bits"
    _finish(ax, f"Entropy of {curve.family}", unit, 1 if per_point else upper.max())
    return ax


def _mark(ax: "Axes", sizes: Array, bits: Array, where: Array, label: str, **style: Any) -> None:
    if where.any():
        ax.plot(sizes[where], bits[where], linestyle="", ms=5, zorder=4, label=label, **style)


def _band(ax: "Axes", sizes: Array, low: Array, high: Array, colour: Any, label: str) -> None:
    ax.fill_between(sizes, low, high, color=colour, alpha=0.2, linewidth=0, label=label)
    ax.vlines(sizes, low, high, color=colour, alpha=0.4, linewidth=1)


def _reference(ax: "Axes", sizes: Array, bits: Array, style: str, label: str) -> None:
    marker = "_" if len(sizes) == 1 else ""
    ax.plot(sizes, bits, linestyle=style, marker=marker, color="0.35", linewidth=1, label=label)


def _finish(ax: "Axes", title: str, unit: str, highest: float) -> None:
    """The line of 2^l may leave the picture, so that it does not flatten the others."""
    earlier = ax.get_ylim()[1] if not ax.get_autoscaley_on() else 0
    ax.set_ylim(0, max(1.15 * highest, earlier, 1))
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    ax.set(xlabel="sample size l", ylabel=unit)
    ax.set_title(f"{title:.70}", parse_math=False)
    ax.legend(frameon=False, fontsize="small")
