"""Choose the features and the labels of a file."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vcgrowth._base.files import naming
from vcgrowth._base.types import Array, Labels
from vcgrowth._cli.errors import InputError
from vcgrowth._cli.output import listed, note
from vcgrowth._cli.reading.classes import Classes, two_classes
from vcgrowth._cli.reading.dialect import Dialect
from vcgrowth._cli.reading.npy import ArrayTable
from vcgrowth._cli.reading.table import Table
from vcgrowth._cli.reading.text import TextTable

# What pandas writes over its index, and what it calls that column after reading it back.
_INDEX_NAME = re.compile(r"(Unnamed: 0(\.[0-9]+)?)?")


@dataclass(frozen=True)
class Dataset:
    """The points of a file. `lines` has each point's line, or its place from 1 in a .npy."""

    name: str
    X: Array
    columns: list[str]
    lines: Array
    unit: str
    # The name of the column of labels, if --label gave one.
    label: str | None
    # Labels of more than two classes are an error only for a command that uses them.
    _classes: Classes | InputError

    def locate(self, rows: Array) -> str:
        """Say where these rows stand in the file."""
        places = ", ".join(map(str, sorted(self.lines[rows].tolist())))
        return f"{self.unit}{'s' * (len(rows) > 1)} {places}" if len(rows) else "none"

    def classes(self) -> Classes:
        if isinstance(self._classes, InputError):
            raise self._classes
        return self._classes

    def labels(self) -> Labels:
        """The 0/1 labels, or an error that says how to give them."""
        return self.classes().labels


def read_dataset(
    path: str,
    dialect: Dialect,
    *,
    columns: str | None = None,
    label: str | None = None,
    positive: str | None = None,
) -> Dataset:
    """Read FILE, and note on standard error whatever in it is left out."""
    if positive is not None and label is None:
        raise InputError("--positive needs --label, the column that holds that class")
    name = "standard input" if path == "-" else path
    try:
        table = _read_table(path, dialect)
        target = None if label is None else _label_column(table, label)
        features = _features(table, target) if columns is None else table.select(columns)
        if target in features:
            raise InputError(f"{table.describe(target)} is named by both --columns and --label")
        X = table.numbers(features)
    except InputError as error:
        raise InputError(f"{name}: {error.message}") from None
    classes: Classes | InputError = InputError("name the column of labels with --label")
    if target is not None:
        try:
            classes = two_classes(table, target, positive)
        except InputError as error:
            classes = InputError(f"{name}: {error.message}")
            if positive is not None:
                raise classes from None
    if columns is None:
        _note_row_numbers(table, features, X)
    for text in table.notes:
        note(text)
    names = [table.name(column) for column in features]
    label = None if target is None else table.name(target)
    return Dataset(name, X, names, table.lines, table.unit, label, classes)


def _read_table(path: str, dialect: Dialect) -> Table:
    if path == "-" and sys.stdin is None:
        raise InputError("it is closed")
    with naming("standard input" if path == "-" else path):
        content = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    if path.lower().endswith(".npy") or content.startswith(np.lib.format.MAGIC_PREFIX):
        return ArrayTable(content)
    return TextTable(content, dialect)


def _label_column(table: Table, label: str) -> int:
    column, *more = table.find("--label", label)
    if more:
        raise InputError(f"--label must name one column, not {label!r}")
    return column


def _features(table: Table, target: int | None) -> list[int]:
    """All numeric columns but the label and the index."""
    columns = [column for column in range(table.width) if column != target]
    index = 0
    while table.names and index < table.width - 1 and _INDEX_NAME.fullmatch(table.names[index]):
        if index in columns:
            columns.remove(index)
            table.notes.append(f"left out {table.describe(index)}: an unnamed index is no feature")
        index += 1
    text = {column: table.describe(column) for column in columns if table.is_text(column)}
    if len(text) == len(columns):
        raise InputError("no column of numbers is left to use as a feature")
    if text:
        table.notes.append(f"left out {listed(list(text.values()))}: no numbers")
    return [column for column in columns if column not in text]


def _note_row_numbers(table: Table, features: list[int], X: Array) -> None:
    counts_rows = any(np.array_equal(X[:, 0], np.arange(len(X)) + start) for start in (0, 1))
    if counts_rows and len(X) >= 10 and len(features) > 1:
        table.notes.append(
            f"{table.describe(features[0])} counts the rows, and is used as a feature; "
            "--columns can leave it out"
        )
