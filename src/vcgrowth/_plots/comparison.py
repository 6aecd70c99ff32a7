"""Several families on one pair of axes. A family has the same colour in every picture."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from vcgrowth._base.types import Array
from vcgrowth._comparison.wording import cells
from vcgrowth._plots.axes import axes_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from vcgrowth._comparison.result import Comparison

_LONGEST_NAME = 40
_GREY = "0.35"


def plot_guarantee(comparison: "Comparison", ax: "Axes | None") -> "Axes":
    ax = axes_for(ax)
    chosen = comparison._chosen()
    for place, row in enumerate(comparison.rows):
        text = "not fitted"
        if row.risk_bound is not None and row.errors is not None:
            ax.barh(place, row.risk_bound, 0.6, color=f"C{place}", alpha=0.3)
            ax.barh(place, row.errors / comparison.points, 0.6, color=f"C{place}")
            text = cells(row)["risk"] + (", chosen" if row is chosen else "")
        weight = "bold" if row is chosen else "normal"
        ax.text((row.risk_bound or 0) + 0.01, place, text, va="center", size="small", weight=weight)
    names = [_short(row.family) for row in comparison.rows]
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set(xlim=(0, 1.25), ylim=(len(names) - 0.4, -0.6), xticks=np.linspace(0, 1, 6))
    ax.set_xlabel("share of errors")
    block = {"color": _GREY, "linewidth": 8, "solid_capstyle": "butt"}
    keys = [_key("training error", **block), _key("risk bound", alpha=0.3, **block)]
    return _finish(ax, keys)


def plot_growth(comparison: "Comparison", ax: "Axes | None") -> "Axes":
    ax, keys = axes_for(ax), _family_keys(comparison)
    for place, row in enumerate(comparison.rows):
        end = 1, 1.0
        if row.growth is not None:
            sizes = np.array(row.growth.sizes)
            # What is found on fewer points is found on more.
            bits = np.maximum.accumulate([math.log2(max(n, 1)) for n in row.growth.counts])
            _curve(ax, sizes, bits, row.growth.exact, f"C{place}")
            end = sizes[-1], bits[-1]
        _to_the_whole(ax, *end, comparison, place, per_point=False)
    top = max(ax.get_ylim()[1], 1)
    sizes = np.geomspace(1, max(comparison.points, 2), 100)
    ax.plot(sizes, sizes, ":", color=_GREY, linewidth=1)
    keys += [
        *_marker_keys("proved maximum", "lower bound or estimate"),
        _key("all 2ˡ", color=_GREY, ls=":"),
    ]
    return _against_size(ax, keys, "log₂ Δ (bits)", top)


def plot_entropy(comparison: "Comparison", ax: "Axes | None") -> "Axes":
    ax, keys = axes_for(ax), _family_keys(comparison)
    for place, row in enumerate(comparison.rows):
        end = 1, 1.0
        if (curve := row.entropy) is not None:
            sizes, colour = np.array(curve.sizes), f"C{place}"
            _curve(ax, sizes, curve.per_point, ~curve.estimated & curve.exact, colour)
            ax.fill_between(sizes, curve.low / sizes, curve.high / sizes, fc=colour, alpha=0.15)
            end = sizes[-1], curve.mean[-1]
        _to_the_whole(ax, *end, comparison, place, per_point=True)
    band = f"{100 * comparison.confidence:.10g}% interval"
    keys += _marker_keys("from exact counts", "from estimates or\nlower bounds")
    keys.append(_key(band, color=_GREY, alpha=0.15, linewidth=8, solid_capstyle="butt"))
    return _against_size(ax, keys, "entropy per point (bits)", 1.05)


PLOTS = {"guarantee": plot_guarantee, "growth": plot_growth, "entropy": plot_entropy}


def _short(name: str) -> str:
    line = " ".join(name.split())
    return line if len(line) <= _LONGEST_NAME else f"{line[: _LONGEST_NAME - 1]}…"


def _curve(ax: "Axes", sizes: Array, values: Array, sure: Array, colour: str) -> None:
    ax.plot(sizes, values, "o-", color=colour, mfc="white", ms=5)
    ax.plot(sizes[sure], values[sure], "o", color=colour, ms=5)


def _to_the_whole(
    ax: "Axes", size: int, bits: float, comparison: "Comparison", place: int, per_point: bool
) -> None:
    """Join a curve that ended early to the table's figure, linearly in l to stay below 2^l."""
    row, whole, colour = comparison.rows[place], comparison.points, f"C{place}"
    if size < whole and row.log2 is not None and row.log2_kind is not None:
        sizes = np.geomspace(size, whole, 50)
        values = np.interp(sizes, [size, whole], [bits, row.log2]) / (sizes if per_point else 1)
        ax.plot(sizes, values, "--", color=colour, linewidth=1)
        marker = "v" if row.log2_kind == "upper bound" else "o"
        face = colour if row.log2_kind == "exact" else "white"
        ax.plot(whole, values[-1], marker, color=colour, mfc=face, ms=5)


def _key(label: str, **style: Any) -> Any:
    from matplotlib.lines import Line2D

    return Line2D([], [], label=label, **style)


def _family_keys(comparison: "Comparison") -> list[Any]:
    rows = enumerate(comparison.rows)
    return [_key(_short(row.family), color=f"C{place}") for place, row in rows if row.log2_kind]


def _marker_keys(filled: str, hollow: str) -> list[Any]:
    style = {"color": _GREY, "marker": "o", "ms": 5, "linestyle": ""}
    bound = _key("upper bound", mfc="white", **style | {"marker": "v"})
    return [_key(filled, **style), _key(hollow, mfc="white", **style), bound]


def _against_size(ax: "Axes", keys: list[Any], unit: str, top: float) -> "Axes":
    ax.set(xscale="log", xlabel="sample size l", ylabel=unit, ylim=(0, top))
    ax.xaxis.set_major_formatter("{x:.0f}")
    ax.xaxis.set_minor_formatter(lambda x, _: f"{x:.0f}" if x > 1 and f"{x:e}"[0] in "25" else "")
    return _finish(ax, keys)


def _finish(ax: "Axes", keys: list[Any]) -> "Axes":
    ax.spines[["top", "right"]].set_visible(False)
    # The texts are set afterwards, since a legend leaves out labels that start with "_".
    legend = ax.legend(
        keys, [" "] * len(keys), frameon=False, fontsize="small", loc=2, bbox_to_anchor=(1, 1)
    )
    for text, key in zip(legend.get_texts(), keys, strict=True):
        text.set(text=key.get_label(), parse_math=False)
    return ax
