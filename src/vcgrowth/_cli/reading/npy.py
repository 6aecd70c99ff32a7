"""NumPy's .npy files, which are never unpickled."""

import io
import tokenize
from typing import Any

import numpy as np

from vcgrowth._base.types import Array
from vcgrowth._cli.errors import InputError
from vcgrowth._cli.reading.table import Table, check_size
from vcgrowth._points.reading import stack_columns

# Room for the names of as many columns as a table may have. NumPy's default has it for about 500.
_HEADER_BYTES = 2**23


class ArrayTable(Table):
    """An array of shape (l, m) or (l,), or one of l records whose fields are the columns."""

    unit = "row"

    def __init__(self, content: bytes) -> None:
        try:
            values = np.lib.format.read_array(
                io.BytesIO(content), allow_pickle=False, max_header_size=_HEADER_BYTES
            )
        except (ValueError, OverflowError, SyntaxError, tokenize.TokenError) as error:
            if "max_header_size" in str(error):
                raise InputError(
                    f"the names of the columns pass the limit of {_HEADER_BYTES >> 20} MiB"
                ) from None
            if "allow_pickle" in str(error):
                raise InputError(
                    "the array holds pickled objects, which are never loaded; save numbers, or "
                    "CSV for integers of any size"
                ) from None
            raise InputError(f"this is not a whole .npy file: {error}") from None
        names = values.dtype.names
        flat = all(values[name].ndim == 1 for name in names) if names else values.ndim in (1, 2)
        if not flat or not values.size:
            raise InputError(f"the array must have shape (l, m) or (l,), not {values.shape}")
        check_size(len(values), values.size // len(values))
        self._columns = (
            [values[name] for name in names] if names else list(values.reshape(len(values), -1).T)
        )
        super().__init__(
            list(names) if names else None, len(self._columns), np.arange(len(values)) + 1
        )

    def is_text(self, column: int) -> bool:
        return self._columns[column].dtype.kind in "SU"

    def _finite(self, column: int) -> Array:
        values = self._columns[column]
        if values.dtype.kind not in "biuf":
            raise InputError(f"{self.describe(column)} holds {values.dtype}, not real numbers")
        if not (finite := np.isfinite(values)).all():
            row = int(finite.argmin())
            raise self.bad_cell(row, column, f"{values[row]} is not a finite number")
        return values

    def numbers(self, columns: list[int]) -> Array:
        return stack_columns([self._finite(column) for column in columns])

    def classes(self, column: int) -> tuple[list[Any], list[str]]:
        words = self._columns[column].astype(str).tolist()
        return (words if self.is_text(column) else self._finite(column).tolist()), words
