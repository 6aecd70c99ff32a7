"""The exact number that a float stands for: its shortest decimal, or its binary value."""

import math
import numbers
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from vcgrowth._base.arrays import narrowed, row_blocks
from vcgrowth._base.types import Array, Integers


def shortest_decimal(value: Any) -> Decimal:
    """The shortest decimal that reads back as `value` in its own precision."""
    if isinstance(value, float):
        return Decimal(float.__repr__(value))
    return Decimal(np.format_float_scientific(value, unique=True))


def exact_float(value: Any, decimal: bool) -> Fraction:
    return Fraction(*(shortest_decimal(value) if decimal else value).as_integer_ratio())


def exact_number(value: object) -> Fraction | None:
    """A parameter's value, a float being the decimal that it prints; None unless it is finite."""
    if isinstance(value, float | np.floating):
        value = shortest_decimal(value)
    if isinstance(value, Decimal):
        return Fraction(value) if value.is_finite() else None
    if isinstance(value, bool) or not isinstance(value, numbers.Rational):
        return None
    return Fraction(int(value.numerator), int(value.denominator))


def prints_short(value: Any) -> bool:
    """Whether it prints within the digits that its type always keeps: 15, or 6 for float32."""
    significant = bytes(shortest_decimal(value).as_tuple().digits).strip(b"\0")
    return len(significant) <= np.finfo(type(value)).precision


def exact_places(dtype: np.dtype) -> int:
    """The largest power of ten that the type holds exactly."""
    return int((np.finfo(dtype).nmant + 1) / math.log2(5))


def _fixed_point(column: Array) -> tuple[Array, int, Array]:
    """Round to a common number of decimal places: (numerators, places, where that is exact).

    Distinct decimals within the type's precision round to distinct floats. So a decimal of that
    length which rounds to the value is its shortest one. The division finds that float, because
    both operands are exact in the column's own type.
    """
    kind = np.finfo(column.dtype)
    largest = float(np.abs(column).max(initial=0))
    places = kind.precision - 1 - math.floor(math.log10(largest)) if largest else 0
    places = min(max(places, 0), exact_places(column.dtype))
    numerators = np.rint(column.astype(np.float64) * float(10**places))
    restored = numerators.astype(column.dtype) / column.dtype.type(10**places)
    return numerators, places, (restored == column) & (np.abs(numerators) < 10**kind.precision)


def all_print_short(column: Array) -> bool:
    if len(column) and not prints_short(column[0]):
        return False
    _, _, settled = _fixed_point(column)
    return all(map(prints_short, column[~settled]))


def widened(column: Array, decimal: bool) -> Array:
    """A column of float32 as the float64 that stands for the same numbers, read the same way."""
    if not decimal:
        return column.astype(np.float64)
    # A decimal of at most 9 digits is the shortest one of the float64 nearest to it.
    numerators, places, settled = _fixed_point(column)
    wide = numerators / float(10**places)
    wide[~settled] = [float(shortest_decimal(value)) for value in column[~settled]]
    return wide


def over_common_denominator(column: Array, decimal: bool) -> tuple[Integers, int]:
    """Write a column of floats as integers over one denominator."""
    if not decimal:
        return _binary_integers(column)
    numerators, places, settled = _fixed_point(column)
    if settled.all():
        integers = numerators.astype(np.int64)
        common = math.gcd(int(np.gcd.reduce(integers)), 10**places)
        return (integers // common if integers.any() else integers), 10**places // common
    ratios = [shortest_decimal(value).as_integer_ratio() for value in column]
    denominator = math.lcm(*{bottom for _, bottom in ratios})
    return narrowed([top * (denominator // bottom) for top, bottom in ratios]), denominator


def _binary_integers(column: Array) -> tuple[Integers, int]:
    fractions, exponents = np.frexp(column.astype(np.float64))
    mantissas = np.ldexp(fractions, 53).astype(np.int64)
    nonzero = mantissas != 0
    trailing_zeros = np.where(nonzero, np.frexp(mantissas & -mantissas)[1] - 1, 0)
    lowest_bits = np.where(nonzero, exponents - 53 + trailing_zeros, 0)
    unit = int(lowest_bits.min(initial=0))
    odd_parts, shifts = mantissas >> trailing_zeros, lowest_bits - unit
    if int(exponents.max(initial=0)) - unit <= 62:
        return odd_parts << shifts, 1 << -unit
    integers = np.empty(len(column), dtype=object)
    for block in row_blocks(len(column), 1):
        integers[block] = odd_parts[block].astype(object) << shifts[block].astype(object)
    return integers, 1 << -unit
