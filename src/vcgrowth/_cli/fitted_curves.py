"""What the commands share that fit a family many times at each size."""

from pathlib import Path
from typing import Any

import click

from vcgrowth._cli.output import note
from vcgrowth._cli.plot_option import drawing
from vcgrowth._text.outward import rounded_down


def samples_option(default: int) -> Any:
    return click.option(
        "--samples",
        type=click.IntRange(1),
        default=default,
        show_default=True,
        metavar="N",
        help="Trials at each size. All share the --budget.",
    )


def note_and_draw(curve: Any, family_is_exact: bool, plot: Path | None) -> None:
    if not curve.exact:
        advice = "; a larger --budget or fewer --samples may prove more" * family_is_exact
        note(f"where fits are not proved the best, the figures are lower bounds{advice}")
    if plot is not None:
        with drawing(plot) as figure:
            figure.set_size_inches(7, 5.5)
            curve.plot(figure.subplots())


def measured(curve: Any, values: Any, index: int) -> str:
    value = values[index]
    return f">= {rounded_down(value, 4)}" if curve.optimal[index] < 1 else f"{value:.4f}"


def proved(curve: Any, index: int) -> str:
    return f"{round(curve.optimal[index] * curve.samples)} of {curve.samples}"
