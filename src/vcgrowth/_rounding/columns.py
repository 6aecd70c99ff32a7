"""Rounding within single columns: near decimals, near a grid, or nothing but noise."""

import functools
import math

import numpy as np

from vcgrowth._base.arrays import mix_bits
from vcgrowth._base.types import Array, Indices
from vcgrowth._kernels import rounding as kernel
from vcgrowth._points import Points
from vcgrowth._points.floats import shortest_decimal
from vcgrowth._rounding.warning import Cause, Finding

# Units alone hardly make a column this small, or put it this far from columns that are alike.
_NOISE_SIZE = 1e-24
_NOISE_RATIO = 1e-16
_ALIKE_RATIO = 1e12

# Spreadsheets and R write 1/3 with 15 digits. A decimal this short is meant as it stands.
_MEANT_DIGITS = 12

_SINGLE_EPSILON = 2.0**-23

_CAUSES: dict[int, Cause] = {
    kernel.MISREAD: "reading",
    kernel.DECIMALS: "decimals",
    kernel.GRID: "grid",
    kernel.TIES: "ties",
}


@functools.lru_cache(maxsize=16)
def _scattered_rows(size: int, wanted: int) -> Indices:
    """One row from each of equal stretches. A fixed stride could follow the period of a grid."""
    edges = np.arange(wanted + 1) * size // wanted
    offsets = mix_bits(np.arange(1, wanted + 1, dtype=np.uint64)) % np.diff(edges).astype(np.uint64)
    return edges[:-1] + offsets.astype(np.intp)


def sample_rows(size: int, wanted: int) -> Indices | slice:
    return slice(None) if size <= wanted else _scattered_rows(size, wanted)


class Survey:
    """What a few rows show of each column of floats."""

    def __init__(self, points: Points) -> None:
        self.points = points
        self._rows = values = points.values
        if len(values) > kernel.SURVEY_ROWS:
            self._rows = values[_scattered_rows(len(values), kernel.SURVEY_ROWS)]
        self._cells = np.ascontiguousarray(self._rows, dtype=np.float64)
        self.kinds, self.largest, self.epsilons, self._steps = kernel.survey_columns(
            self._cells, values.itemsize == 4, points.reading
        )

    def shows_full_rank(
        self, affine: bool, sphere: bool = False, factors: Array | None = None
    ) -> bool:
        """Whether these rows rule out a near dependence among at most SCREEN_WIDTH features."""
        return kernel.clearly_full_rank(
            self._cells, self.kinds, self.epsilons, affine, sphere, factors
        )

    @property
    def is_exact(self) -> bool:
        """Whether every column holds short numbers, which no rounding has touched."""
        return max(self.kinds) == kernel.EXACT

    def patterns(self) -> list[Finding]:
        """The columns that are near simpler numbers."""
        if max(self.kinds) <= kernel.PLAIN:
            return []
        causes: dict[Cause, list[int]] = {}
        for j, kind in enumerate(self.kinds):
            if kind > kernel.PLAIN and (cause := self._cause(j, kind)):
                causes.setdefault(cause, []).append(j)
        return [
            Finding(cause, columns, str(self._places(columns)) if cause == "decimals" else "")
            for cause, columns in causes.items()
        ]

    def _cause(self, j: int, kind: int) -> Cause | None:
        decimal = self.points.reading[j] == "decimal"
        if decimal and self._is_meant(self._rows[:, j], self._steps[j]):
            return None
        widened = self._rows.itemsize == 8 and self.epsilons[j] == _SINGLE_EPSILON
        return "widened" if widened and kind == kernel.DECIMALS else _CAUSES[kind]

    @staticmethod
    def _is_meant(column: Array, steps: float) -> bool:
        """Whether decimals are all short, or exactly on the grid of so many steps."""
        digits = min(_MEANT_DIGITS, np.finfo(column.dtype).precision)
        lengths = (len(shortest_decimal(x).normalize().as_tuple().digits) for x in column)
        if all(length <= digits for length in lengths):
            return True
        numerators = Points(column[:, None], "decimal").scaled_column(0)[0].tolist()
        offsets = [numerator - min(numerators) for numerator in numerators]
        return max(offsets) <= (steps or 10**_MEANT_DIGITS) * math.gcd(*offsets)

    def _tolerance(self, j: int) -> float:
        return (
            self.epsilons[j] * self.largest[j] * (1 if self.epsilons[j] == _SINGLE_EPSILON else 4)
        )

    def _places(self, columns: list[int]) -> int:
        """The most decimal places to which rounding removes the noise of all these columns."""
        return min(math.floor(-math.log10(2 * self._tolerance(j))) for j in columns)

    def noise(self) -> list[Finding]:
        """The columns that are vanishingly small beside the others."""
        if min(self.largest) > _NOISE_SIZE:
            return []
        tiny = [j for j, size in enumerate(self.largest) if 0 < size <= _NOISE_SIZE]
        others = [size for size in self.largest if size > _NOISE_SIZE]
        if not tiny or not others or max(others) > _ALIKE_RATIO * min(*others, 1):
            return []
        sizes = np.abs(self.points.values[:, tiny]).max(axis=0).tolist()
        tiny = [j for j, size in zip(tiny, sizes, strict=True) if size < _NOISE_RATIO * min(others)]
        largest = np.abs(self.points.values[:, tiny]).max(initial=0)
        return [Finding("noise", tiny, f"{largest:.1e}")] if tiny else []
