"""vcgrowth compare: several families on one file, as a table and as a report."""

import dataclasses
from pathlib import Path
from typing import Any

import click

from vcgrowth._base.checks import import_extra
from vcgrowth._base.types import Floats
from vcgrowth._cli import options
from vcgrowth._cli.families import FAMILY_HELP, FamilyType, family_name, parse_family
from vcgrowth._cli.output import listed, print_fields, print_json, print_table, printable
from vcgrowth._cli.plot_option import drawing, plot_option, writable
from vcgrowth._cli.reading import Dataset
from vcgrowth._cli.rules import with_names
from vcgrowth._comparison.function import DEFAULT_SECONDS, compare
from vcgrowth._comparison.result import Comparison
from vcgrowth._families.protocol.family import Family

_ON_A_LINE = ("thresholds", "stumps", "intervals", "intervals:k=2")
_IN_SPACE = ("stumps", "boxes", "hyperplanes", "balls", "polynomials:degree=2")

_OUTPUT: dict[str, Any] = {
    "type": click.Path(dir_okay=False, path_type=Path),
    "callback": writable,
    "metavar": "FILE",
}


@click.command("compare")
@click.option(
    "--family",
    "families",
    type=FamilyType(),
    multiple=True,
    help=f"Repeat it for each family. {FAMILY_HELP} By default {', '.join(_IN_SPACE)}; "
    f"for one column, {', '.join(_ON_A_LINE)}.",
)
@click.option(
    "--eta",
    default=0.05,
    show_default=True,
    metavar="P",
    help="The probability that any of the risk bounds fails.",
)
@click.option(
    "--time-limit",
    type=float,
    default=DEFAULT_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="The time for each family.",
)
@options.confidence_option
@options.seed_option
@options.json_option
@click.option("--csv", help="Write the table as CSV.", **_OUTPUT)
@click.option("--html", help="Write the report, with its plots, as one page.", **_OUTPUT)
@plot_option
@options.file_options()
@options.work_options(compare)
def command(
    data: Dataset,
    families: tuple[Family, ...],
    floats: Floats,
    seed: int | None,
    as_json: bool,
    csv: Path | None,
    html: Path | None,
    plot: Path | None,
    work: dict[str, Any],
    **settings: Any,
) -> None:
    """Compare families on FILE: their capacity and, with --label, their fit and guarantee."""
    if data.label is None:
        options.refuse_options("eta", unless="with --label")
    if html is not None:
        import_extra("matplotlib", "plot")
    classes = None if data.label is None else data.classes()
    defaults = map(parse_family, _ON_A_LINE if len(data.columns) == 1 else _IN_SPACE)
    result = compare(
        {family_name(family): family for family in families or defaults},
        data.X,
        None if classes is None else classes.labels,
        floats=floats,
        **settings | options.given(rng=seed) | work,
    )
    positive = None if classes is None else classes.names[1]
    rows = [dataclasses.replace(row, rule=with_names(row.rule, data.columns)) for row in result]
    result = dataclasses.replace(
        result, rows=rows, columns=data.columns, label=data.label, positive=positive
    )
    if csv is not None:
        result.to_csv(csv)
    if html is not None:
        result.to_html(html)
    if plot is not None:
        with drawing(plot) as figure:
            figure.set_size_inches(8, 4)
            result.plot(figure.add_subplot())
    if as_json:
        print_json(result.to_dict() | data.remarks())
    else:
        _print(result)


def _print(result: Comparison) -> None:
    print_fields(
        {
            "Points": f"{result.points} ({result.distinct} distinct)",
            "Columns": listed(result.columns or []),
            "Label 1": result._target() or None,
        }
    )
    click.echo()
    headings, rows = result._table()
    print_table(headings, rows, left=headings[:1])
    if remarks := result._remarks():
        click.echo("\n" + "\n".join(map(printable, remarks)))
