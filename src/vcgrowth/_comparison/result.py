"""The table that `compare` returns, and its forms."""

import csv
import io
import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from vcgrowth._base import checks
from vcgrowth._base.files import replacing
from vcgrowth._base.results import Result, digits
from vcgrowth._comparison.row import Row
from vcgrowth._comparison.wording import HEADINGS, cells, verdict
from vcgrowth._families.protocol.family import Family

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

# What a spreadsheet takes for the start of a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    """The result of `compare`. Its length, items and iteration are those of `rows`.

    Attributes
    ----------
    rows : list
        One per family, in the order given. docs/reference/compare.md lists their fields.
    points, distinct, dim : int
    eta : float or None
        The probability that any of the risk bounds fails. None without labels.
    confidence : float
    columns : list of str, or None
    label, positive : str or None
        The names that came with X and y, and the value that is label 1.
    best : Family or None
        The choice of structural risk minimisation: the family with the least risk bound.
    """

    rows: list[Row]
    points: int
    distinct: int
    dim: int
    eta: float | None
    confidence: float
    columns: list[str] | None
    label: str | None
    positive: str | None

    @property
    def best(self) -> Family | None:
        chosen = self._chosen()
        return None if chosen is None else chosen._family

    def _chosen(self) -> Row | None:
        def order(row: Row) -> tuple[float, float]:
            # Equal bounds, and above all vacuous ones, are ranked by Massart's, uncapped.
            spread = math.sqrt(2 * math.log(2) * (row.log2_high or 0) / self.points)
            return row.risk_bound or 0, (row.errors or 0) / self.points + spread

        bounded = (row for row in self.rows if row.risk_bound is not None)
        return min(bounded, key=order, default=None)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __getitem__(self, index: int) -> Row:
        return self.rows[index]

    def _table(self) -> tuple[list[str], list[list[str]]]:
        """The headings and cells for a reader, with each figure marked as what it is."""
        shown = [name for name in HEADINGS if self.eta or name not in ("errors", "risk")]
        rows = [cells(row) for row in self.rows]
        return [HEADINGS[name] for name in shown], [[row[name] for name in shown] for row in rows]

    def _remarks(self) -> list[str]:
        notes = [f"{row.family}: {row.note}" for row in self.rows if row.note]
        return [*notes, verdict(self._chosen(), self.eta)] if self.eta else notes

    def __repr__(self) -> str:
        headings, rows = self._table()
        widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
        lines = (
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in (headings, *rows)
        )
        return "\n".join([*lines, *self._remarks()])

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as plain values, ready for `json.dumps`; `best` as its row's name."""
        chosen = self._chosen()
        return super().to_dict() | {"best": None if chosen is None else chosen.family}

    def _records(self) -> list[dict[str, Any]]:
        chosen = self._chosen()
        return [row._cells() | {"best": row is chosen} for row in self.rows]

    def to_frame(self) -> "DataFrame":
        """A table with a row per family. Counts are Python integers, which do not overflow."""
        import pandas

        kinds = dict.fromkeys(("vc_lower", "vc_upper", "capacity", "errors"), "Int64")
        reals = ("log2", "log2_low", "log2_high", "entropy_per_point", "risk_bound", "seconds")
        kinds |= dict.fromkeys(reals, "float64") | {"errors_exact": "boolean", "best": "bool"}
        return pandas.DataFrame(self._records(), dtype=object).astype(kinds)

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str:
        """Return the table as CSV, and write it to `path` if there is one.

        Text that a spreadsheet would take for a formula gets an apostrophe before it.
        """
        about = {"columns": ", ".join(self.columns or []), "target": self._target()}
        records = [record | about for record in self._records()]
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
        writer.writerow(records[0])
        writer.writerows(map(_csv_cell, record.values()) for record in records)
        return _written(text.getvalue(), path)

    def _target(self) -> str:
        return "" if self.positive is None else f"{self.label or 'y'} is {self.positive}"

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """Return the report as one self-contained page, and write it to `path` if there is one."""
        from vcgrowth._comparison.report import render

        return _written(render(self), path)

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        kind: Literal["guarantee", "growth", "entropy"] | None = None,
    ) -> "Axes":
        """Draw fit against guarantee, or the curves. Without labels, the default is growth."""
        from vcgrowth._plots.comparison import PLOTS

        name = kind or ("guarantee" if self.eta else "growth")
        checks.choice("kind", name, PLOTS)
        if name == "guarantee" and not self.eta:
            raise ValueError("kind 'guarantee' needs the labels y; use 'growth' or 'entropy'")
        return PLOTS[name](self, ax)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
    return digits(value) if type(value) is int else value


def _written(text: str, path: str | os.PathLike[str] | None) -> str:
    if path is not None:
        with replacing(path) as stream:
            stream.write(text.encode(errors="backslashreplace"))
    return text
