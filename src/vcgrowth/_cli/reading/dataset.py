"""Read the points and the labels of a file, step by step."""

import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vcgrowth._base.files import naming
from vcgrowth._base.types import Array, Labels
from vcgrowth._cli.errors import InputError
from vcgrowth._cli.output import note
from vcgrowth._cli.reading.categories import with_codes
from vcgrowth._cli.reading.classes import Classes, LabelColumn
from vcgrowth._cli.reading.dialect import Dialect
from vcgrowth._cli.reading.doubts.columns import note_ids, note_labels
from vcgrowth._cli.reading.doubts.totals import note_totals
from vcgrowth._cli.reading.dropping import drop_incomplete, drop_named
from vcgrowth._cli.reading.features import Features, found_features, named_features
from vcgrowth._cli.reading.formats.choice import read_table
from vcgrowth._cli.reading.table import Table


@dataclass(frozen=True)
class Dataset:
    """The points of a file. `lines` has each point's line, or its place from 1 in an array."""

    name: str
    X: Array
    columns: list[str]
    lines: Array
    unit: str
    # The name of the column of labels: that of --label, or the file's own if it has two classes.
    label: str | None
    notes: list[str]
    # The columns of text that are no features, and whether text was to be coded.
    left_out: list[str]
    coded: bool
    # The places of the columns that each stand for one category.
    categories: list[int]
    incomplete: int
    # Unusable labels are an error only for a command that uses them.
    _labels: LabelColumn | InputError

    def locate(self, rows: Array) -> str:
        """Say where these rows stand in the file. A proof needs them all, so none is left out."""
        places = ", ".join(map(str, sorted(self.lines[rows].tolist())))
        return f"{self.unit}{'s' * (len(rows) > 1)} {places}" if len(rows) else "none"

    def remarks(self) -> dict[str, Any]:
        """The JSON keys that say how the file was read."""
        return {"notes": self.notes, "left_out": self.left_out, "incomplete": self.incomplete}

    def classes(self) -> Classes:
        return self._label_column().two_classes()

    def each_class(self) -> list[Classes]:
        """The two classes, or of more than two, each against the rest."""
        return self._label_column().each_class()

    def labels(self) -> Labels:
        """The 0/1 labels, or an error that says how to give them."""
        return self.classes().labels

    def _label_column(self) -> LabelColumn:
        if isinstance(self._labels, InputError):
            raise self._labels
        return self._labels


def read_dataset(
    path: str,
    dialect: Dialect,
    *,
    columns: str | None = None,
    label: str | None = None,
    positive: str | None = None,
    missing: str | None = None,
    categorical: str | None = None,
) -> Dataset:
    """Read FILE, and note on standard error whatever in it is left out or in doubt."""
    name = "standard input" if path == "-" else path
    onehot = categorical == "onehot"
    try:
        table = read_table(_content(path), path, dialect, label)
        drop_named(table, dialect.dropped)
        target = table.label if label is None else _label_column(table, label)
        if positive is not None and target is None:
            raise InputError("--positive needs --label, the column that holds that class")
        if columns is None:
            features = found_features(table, target, onehot, missing == "drop")
        else:
            features = named_features(table, columns, None if label is None else target, onehot)
        if label is None and target in features.columns:
            target = None
        if label is None and target is not None:
            table.notes.append(f"the file declares {table.describe(target)} as its labels")
        used = features.columns + ([] if target is None else [target])
        incomplete = drop_incomplete(table, used) if missing == "drop" else 0
        X, names, categories = _points(table, features, target, chosen=columns is not None)
    except InputError as error:
        raise InputError(f"{name}: {error.message}") from None
    labels = _labels(table, target, positive, name)
    if label is None and not (isinstance(labels, LabelColumn) and labels.is_binary):
        target = None
    for text in table.notes:
        note(text)
    return Dataset(
        name,
        X,
        names,
        table.lines,
        table.unit,
        label=None if target is None else table.name(target),
        notes=table.notes,
        left_out=[table.name(column) for column in features.left_out],
        coded=onehot,
        categories=categories,
        incomplete=incomplete,
        _labels=labels,
    )


def _content(path: str) -> bytes:
    if path == "-" and sys.stdin is None:
        raise InputError("it is closed")
    with naming("standard input" if path == "-" else path):
        return sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()


def _label_column(table: Table, label: str) -> int:
    column, *more = table.find("--label", label)
    if more:
        raise InputError(f"--label must name one column, not {label!r}")
    return column


def _points(
    table: Table, features: Features, target: int | None, *, chosen: bool
) -> tuple[Array, list[str], list[int]]:
    """The features, their names and the places of categories. `chosen` columns raise no doubt."""
    plain = [column for column in features.columns if column not in features.coded]
    X = table.numbers(plain) if plain else np.empty((len(table.lines), 0), np.int64)
    others = sorted(set(range(table.width)) - set(plain))
    # Floats are good enough to raise a doubt, and one that overflows raises none.
    with np.errstate(all="ignore"), suppress(OverflowError):
        values = X.astype(np.float64, copy=False)
        note_totals(table, [column for column in others if table.is_text(column)], values)
        if not chosen and len(features.columns) > 1:
            note_ids(table, plain, values)
            if target is None:
                note_labels(table, plain, values, features.coded)
    if features.coded:
        return with_codes(table, features.columns, features.coded, X)
    return X, [table.name(column) for column in plain], []


def _labels(
    table: Table, target: int | None, positive: str | None, name: str
) -> LabelColumn | InputError:
    if target is None:
        return InputError("name the column of labels with --label")
    try:
        return LabelColumn(table, target, positive, name)
    except InputError as error:
        fault = InputError(f"{name}: {error.message}")
    if positive is not None:
        raise fault
    return fault
