"""What text and .npy files both become: named columns that are converted on demand."""

import csv
import re
import unicodedata
from abc import ABC, abstractmethod
from typing import Any

from vcgrowth._base.limits import MAX_COLUMNS, MAX_POINTS
from vcgrowth._base.types import Array
from vcgrowth._cli.errors import InputError
from vcgrowth._cli.output import listed


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_POINTS:
        raise InputError(f"there are more rows than the limit of {MAX_POINTS}")
    if columns > MAX_COLUMNS:
        raise InputError(f"there are {columns} columns, beyond the limit of {MAX_COLUMNS}")


class Table(ABC):
    """`names` is None without a header. `lines` has each row's line, or place from 1 in a .npy."""

    unit = "line"

    def __init__(self, names: list[str] | None, width: int, lines: Array) -> None:
        self.names, self.width, self.lines = names, width, lines
        self.notes: list[str] = []
        self._composed_names = [composed(name) for name in names or ()]

    @abstractmethod
    def is_text(self, column: int) -> bool:
        """Whether the column holds nothing that stands for a number."""

    @abstractmethod
    def numbers(self, columns: list[int]) -> Array:
        """These columns as an (l, m) array."""

    @abstractmethod
    def classes(self, column: int) -> tuple[list[Any], list[str]]:
        """A column of labels: the values by which they compare, and how the file spells them."""

    def name(self, column: int) -> str:
        """The name by which --columns would select it."""
        return (self.names and self.names[column]) or str(column + 1)

    def describe(self, column: int) -> str:
        name = self.names and self.names[column]
        return f"column {column + 1}" + (f" ({name:.60})" if name else "")

    def bad_cell(self, row: int, column: int, reason: str) -> InputError:
        return InputError(f"{self.unit} {self.lines[row]}, {self.describe(column)}: {reason}")

    def find(self, option: str, key: str) -> list[int]:
        """The column with this name, or else those with this number or range of numbers."""
        if named := self._named(key):
            if len(named) > 1:
                numbers = listed([column + 1 for column in named])
                raise InputError(f"{option}: columns {numbers} are all named {key!r}; use a number")
            return named
        if span := re.fullmatch(r"\s*([0-9]{1,9})(?:-([0-9]{1,9}))?\s*", key):
            first, last = int(span[1]), int(span[2] or span[1])
            if 1 <= first <= last <= self.width:
                return list(range(first - 1, last))
        known = f"the numbers 1 to {self.width}"
        if self.names is not None:
            known = f"{listed([self.name(j) for j in range(self.width)])}, or {known}"
        elif self.unit == "line":
            known += " (no header was found; --header takes the first line for one)"
        raise InputError(f"{option}: there is no column {key!r}; use {known}")

    def select(self, text: str) -> list[int]:
        """The columns that --columns names."""
        one = self._named(text) or not text.isprintable()
        keys = [text] if one else next(csv.reader([text], skipinitialspace=True)) or [""]
        columns = [column for key in keys for column in self.find("--columns", key)]
        if len(set(columns)) < len(columns):
            raise InputError(f"--columns names a column twice: {text}")
        return columns

    def _named(self, key: str) -> list[int]:
        """The columns of this name, or failing that, of this name in another case."""
        key, names = composed(key), self._composed_names
        exact = [j for j, name in enumerate(names) if name and name == key]
        return exact or [j for j, name in enumerate(names) if name and name.lower() == key.lower()]


def composed(text: str) -> str:
    """One spelling for text that looks the same, such as á in one character or two."""
    return unicodedata.normalize("NFC", text.strip())
