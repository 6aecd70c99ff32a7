"""CSV, TSV and whitespace-separated text, split by the csv module."""

import array
import io
import itertools
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from vcgrowth._base.types import Array
from vcgrowth._cli.errors import InputError
from vcgrowth._cli.output import listed
from vcgrowth._cli.reading.dialect import Dialect, Row, find_delimiter, split_rows
from vcgrowth._cli.reading.layout import Layout, find_layout, is_comment
from vcgrowth._cli.reading.numbers import (
    JOINT,
    BadCell,
    Notation,
    find_decimal,
    is_missing,
    means_number,
    quoted,
    ungrouped,
)
from vcgrowth._cli.reading.table import Table, check_size, composed
from vcgrowth._points.reading import stack_columns

_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 10_000
_BLOCK_CELLS = 50_000
# More rows than this, alive at once, keep the garbage collector busy.
_BLOCK_ROWS = 256
_LONG_INTEGER = re.compile(r"(?<![^\0])\s*[-+]?[0-9]{16,}\s*(?![^\0])")
_TRUTHS = {"false": 0, "true": 1}


class TextTable(Table):
    """Each column is kept as one string, which takes a fraction of the memory of its cells."""

    def __init__(self, content: bytes, dialect: Dialect) -> None:
        self._dialect = dialect
        lines = itertools.islice(_decoded(content, dialect.encoding), dialect.skip_lines, None)
        head = _head(lines)
        self._delimiter = find_delimiter(head, dialect)
        rows = split_rows(itertools.chain(head, lines), self._delimiter, dialect.skip_lines + 1)
        sample = _sample(rows)
        if not any(row.filled for row in sample):
            raise InputError("there are no rows")
        layout = find_layout([row for row in sample if row.filled], self._delimiter, dialect)
        super().__init__(layout.names, layout.width, np.empty(0))
        self._note_skipped(layout.title, "above the table")
        self._gather(self._data(itertools.chain(sample, rows), layout))

    def _note_skipped(self, lines: list[int], why: str) -> None:
        if lines:
            self.notes.append(f"skipped line{'s' * (len(lines) > 1)} {listed(lines)}: {why}")

    def _data(self, rows: Iterator[Row], layout: Layout) -> Iterator[Row]:
        empty, comments, last = [], [], 0
        for row in rows:
            if row.line < layout.first_line:
                continue
            first = row.cells[0].strip() if row.cells else ""
            # Under one column, pandas writes a missing value as "", which is no empty row.
            if not first and not row.filled and not (self.width == 1 and row.cells == [""]):
                empty.append(row.line)
            elif first.startswith("#") and is_comment(row, self._delimiter):
                comments.append(row.line)
            else:
                yield (
                    row
                    if len(row.cells) == self.width
                    else self._fitted(row, 0 if last else layout.first_line - bool(self.names))
                )
                last = row.line
        self._note_skipped([line for line in empty if line < last], "empty")
        self._note_skipped(comments, "comment")

    def _fitted(self, row: Row, doubtful_line: int) -> Row:
        """Add or remove the empty cells of a delimiter that ends only some lines."""
        unnamed = self.names is not None and not any(self.names[len(row.cells) :])
        if row.filled <= self.width and (len(row.cells) > self.width or unnamed):
            return Row(row.line, (row.cells + [""] * self.width)[: self.width])
        advice = "If the cells are split wrongly, name --delimiter or --decimal"
        if doubtful_line:
            advice += f"; if line {doubtful_line} is a title, pass --skip-lines {doubtful_line}"
        raise InputError(
            f"line {row.line}, column {min(len(row.cells), self.width) + 1}: the line has "
            f"{len(row.cells)} of the cells that {self._delimiter!r} separates, and the table "
            f"has {self.width}. {advice}"
        )

    def _gather(self, rows: Iterator[Row]) -> None:
        lines = array.array("q")
        parts: list[list[str]] = [[] for _ in range(self.width)]
        block_rows = min(_BLOCK_ROWS, 16 + _BLOCK_CELLS // self.width)
        while block := list(itertools.islice(rows, block_rows)):
            lines.extend([row.line for row in block])
            check_size(len(lines), self.width)
            cells = zip(*[row.cells for row in block], strict=True)
            for part, column in zip(parts, cells, strict=True):
                part.append(JOINT.join(column))
        if not lines:
            raise InputError("there are no rows below the header")
        self.lines = np.array(lines)
        self._columns = [JOINT.join(parts.pop()) for _ in range(self.width)][::-1]
        # A delimiter that ends every line leaves a last column with no name and no cells.
        while self.width > 1 and not self._columns[-1].strip(JOINT + " \t"):
            if self.names and self.names[self.width - 1]:
                break
            self._columns.pop()
            self.width -= 1

    def _spellings(self, column: int) -> set[str]:
        return {cell.strip() for cell in set(self._columns[column].split(JOINT))}

    def _starts_with_number(self, column: int) -> bool:
        return means_number(self._columns[column][:100].partition(JOINT)[0])

    def _holds_truths(self, column: int) -> bool:
        if self._starts_with_number(column):
            return False
        words = {cell.lower() for cell in self._spellings(column) if not is_missing(cell)}
        return bool(words) and words <= _TRUTHS.keys()

    def is_text(self, column: int) -> bool:
        if self._starts_with_number(column) or self._holds_truths(column):
            return False
        cells = self._spellings(column)
        all_missing = all(map(is_missing, cells)) and any(cells)
        return not all_missing and not any(map(means_number, cells))

    def _notation(self, columns: list[int]) -> Notation:
        decimal, thousands = self._dialect.decimal, self._dialect.thousands
        if decimal is None and thousands in (".", ","):
            decimal = "," if thousands == "." else "."
        if decimal is not None:
            return Notation(decimal, thousands)
        decimal, doubtful = find_decimal(ungrouped(self._columns[j], thousands) for j in columns)
        if doubtful is None:
            return Notation(decimal, thousands)
        column = next(j for j in columns if doubtful in self._spellings(j))
        row = [cell.strip() for cell in self._columns[column].split(JOINT)].index(doubtful)
        raise self.bad_cell(
            row,
            column,
            f"the comma in {quoted(doubtful)} may mark decimals or thousands; "
            "pass --decimal , or --thousands ,",
        )

    def numbers(self, columns: list[int]) -> Array:
        notation = self._notation(columns)
        arrays, faults = [], []
        for column in columns:
            try:
                arrays.append(self._read(column, notation))
            except BadCell as fault:
                faults.append((fault.row, column, fault.reason))
        if faults:
            row, column, reason = min(faults)
            raise self.bad_cell(row, column, reason + self._advice(row, column))
        return stack_columns(arrays)

    def _read(self, column: int, notation: Notation) -> Array:
        text = self._columns[column]
        if self._holds_truths(column):
            self.notes.append(f"read true and false in {self.describe(column)} as 1 and 0")
            words = (cell.strip() for cell in text.split(JOINT))
            text = JOINT.join(str(_TRUTHS.get(word.lower(), word)) for word in words)
        values = notation.read(text)
        if values.dtype == np.float64 and abs(values).max() >= 2**53 and _LONG_INTEGER.search(text):
            self.notes.append(
                f"read the long integers in {self.describe(column)} as floats, like its other cells"
            )
        return values

    def _advice(self, row: int, column: int) -> str:
        cells = self._columns[column].split(JOINT)
        if 2 * sum(map(means_number, cells)) < len(cells):
            return ". To leave the column out, name the others with --columns"
        if row > 0 or is_missing(cells[row]) or means_number(cells[row]):
            return ""
        if self.names is None:
            return ". If the line is a header, pass --header"
        if any(map(self._starts_with_number, range(self.width))):
            return ""
        return f". If the line is the header, pass --skip-lines {self.lines[0] - 1}"

    def classes(self, column: int) -> tuple[list[Any], list[str]]:
        cells = self._columns[column].split(JOINT)
        spellings = {cell: composed(cell) for cell in set(cells)}
        if missing := {cell for cell in spellings if is_missing(cell)}:
            row = next(row for row, cell in enumerate(cells) if cell in missing)
            raise self.bad_cell(row, column, f"the label is missing: {quoted(cells[row])}")
        words = [spellings[cell] for cell in cells]
        if self._holds_truths(column):
            return [word.lower() == "true" for word in words], words
        decimal = self._dialect.decimal or find_decimal([self._columns[column]])[0]
        try:
            return Notation(decimal).read(self._columns[column]).tolist(), words
        except BadCell:
            return words, words


def _decoded(content: bytes, encoding: str) -> Iterator[str]:
    advice = "name its --encoding, such as cp1250, cp1251, cp1252 or utf-16, or save it as CSV"
    try:
        for line in io.TextIOWrapper(io.BytesIO(content), encoding):
            if JOINT in line:
                raise InputError(f"this is not text, as it holds null characters; {advice}")
            yield line
    except LookupError:
        raise InputError(f"--encoding: {encoding!r} is no known text encoding") from None
    except UnicodeError:
        raise InputError(f"this is not {encoding.removesuffix('-sig')} text; {advice}") from None


def _head(lines: Iterator[str]) -> list[str]:
    """Take enough lines to show the delimiter."""
    head, filled, characters = [], 0, 0
    for line in lines:
        head.append(line)
        if line.strip() and not line.startswith("# "):
            filled, characters = filled + 1, characters + len(line)
        if filled >= _SAMPLE_ROWS or (filled >= 8 and characters >= _SAMPLE_CELLS):
            break
    return head


def _sample(rows: Iterator[Row]) -> list[Row]:
    """Take enough rows to show the layout."""
    sample, filled, cells = [], 0, 0
    for row in rows:
        check_size(0, len(row.cells))
        sample.append(row)
        if row.filled and not row.cells[0].startswith("# "):
            filled, cells = filled + 1, cells + len(row.cells)
        if filled >= _SAMPLE_ROWS or (filled >= 8 and cells >= _SAMPLE_CELLS):
            break
    return sample
