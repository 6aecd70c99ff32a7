"""The comparison as one HTML page that needs no other file."""

import base64
import io
from importlib import resources
from typing import TYPE_CHECKING

import jinja2

from vcgrowth._base.checks import import_extra
from vcgrowth._comparison.wording import verdict
from vcgrowth._plots.comparison import PLOTS
from vcgrowth._version import __version__

if TYPE_CHECKING:
    from vcgrowth._comparison.result import Comparison


def render(comparison: "Comparison") -> str:
    template = resources.files(__package__).joinpath("report.html.jinja").read_text("utf-8")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    headings, table = comparison._table()
    chosen, eta = comparison._chosen(), comparison.eta
    return environment.from_string(template).render(
        comparison=comparison,
        headings=headings,
        table=zip(comparison.rows, table, strict=True),
        chosen=chosen,
        verdict=verdict(chosen, eta) if eta else None,
        target=comparison._target(),
        pictures={kind: _picture(comparison, kind) for kind in PLOTS if eta or kind != "guarantee"},
        version=__version__,
    )


def _picture(comparison: "Comparison", kind: str) -> str:
    figure = import_extra("matplotlib.figure", "plot").Figure((8, 4), layout="constrained")
    PLOTS[kind](comparison, figure.add_subplot())
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
