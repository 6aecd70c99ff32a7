"""How well a family fits random labels, against the sample size."""

from typing import TYPE_CHECKING

import numpy as np

from vcgrowth._base.types import Array
from vcgrowth._plots.axes import axes_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from vcgrowth._measures.effective_vc_dimension import EffectiveDimension
    from vcgrowth._measures.fit_share import FitShare


def plot_fit_share(curve: "FitShare", ax: "Axes | None") -> "Axes":
    ax = axes_for(ax)
    sizes, order = np.unique(curve.sizes, return_index=True)
    name = "fitted" if curve.exact else "fitted, lower bound"
    colour = ax.plot(sizes, curve.share[order], "o-", ms=4, label=name)[0].get_color()
    ax.fill_between(
        sizes,
        curve.low[order],
        curve.high[order],
        color=colour,
        alpha=0.2,
        linewidth=0,
        label=f"{100 * curve.confidence:.10g}% interval",
    )
    ax.plot(sizes, curve.upper[order], "--", color="0.35", lw=1, label="growth function / 2ˡ")
    ax.axhline(0.5, color="0.85", linewidth=1, zorder=0)
    return _finish(ax, f"Random labels and {curve.family}", "sample size l", "share of labellings")


def plot_gaps(result: "EffectiveDimension", sizes: Array, fit: Array, ax: "Axes | None") -> "Axes":
    ax = axes_for(ax)
    colour = ax.plot(result.sizes, result.gaps, "o", label="measured")[0].get_color()
    ax.plot(sizes, fit, color=colour, linewidth=1, label=f"Φ(n/h) for h = {result.value:.3g}")
    title = f"Effective VC dimension of {result.family}"
    return _finish(ax, title, "points n in each half", "largest gap between error rates")


def _finish(ax: "Axes", title: str, across: str, up: str) -> "Axes":
    ax.set(xlabel=across, ylabel=up, ylim=(-0.03, 1.03))
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    ax.set_title(f"{title:.70}", parse_math=False)
    ax.legend(frameon=False, fontsize="small")
    return ax
