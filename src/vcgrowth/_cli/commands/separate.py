"""vcgrowth separate: a rule that gives the points their labels, or a proof that none does."""

from pathlib import Path
from typing import Any

import click

from vcgrowth._base.types import Floats
from vcgrowth._cli import labelling_plots, options
from vcgrowth._cli.families import family_name
from vcgrowth._cli.plot_option import plot_option
from vcgrowth._cli.reading import Dataset
from vcgrowth._cli.report import Report
from vcgrowth._cli.rules import rule_fields
from vcgrowth._families.protocol.family import Family
from vcgrowth._measures.separate import separate


@click.command("separate")
@options.family_option
@plot_option
@options.json_option
@options.file_options()
@options.work_options(separate)
def command(
    data: Dataset,
    family: Family,
    floats: Floats,
    plot: Path | None,
    as_json: bool,
    work: dict[str, Any],
) -> None:
    """Find a rule that gives the labels, or prove that none does.

    --label names the column of labels in FILE. The proof is rechecked in exact arithmetic.
    """
    classes = data.classes()
    if plot is not None:
        labelling_plots.check_drawable(data)
    found = separate(family, data.X, classes.labels, floats=floats, **work)
    if not found.verify():
        raise click.ClickException("the proof failed its recheck, so the solver has a fault")
    if plot is not None:
        title = f"{family_name(family)}: {'separable' if found else 'not separable'}"
        labelling_plots.draw_separation(plot, found, data, title, classes.names)
    result = found.to_dict()
    result |= {"verified": True, "lines": None, "positive": classes.names[1]}
    fields: dict[str, object] = {"Separable": "yes" if found else "no"}
    if found.rule is not None:
        fields |= rule_fields(found.rule, data.columns)
    if found.obstruction is not None:
        result["lines"] = data.lines[found.obstruction]
        fields["Obstruction"] = data.locate(found.obstruction)
    fields["Proof"] = "rechecked in exact arithmetic"
    ones = int(classes.labels.sum())
    sizes = (len(data.X) - ones, ones)
    after = {f"Label {label}": f"{classes.names[label]} ({sizes[label]})" for label in (1, 0)}
    Report(family, data).print(as_json, result, fields, **after)
