"""SymPy's numbers as the library's own. X can hold one only if the user has imported SymPy.

An expression is evaluated in exact arithmetic, and never numerically.
"""

import functools
import math
import sys
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from vcgrowth._base.limits import MAX_DIGITS, TooLargeError
from vcgrowth._base.types import Array
from vcgrowth._points.surds import NotInField, Quadratic, Surd, parts, reciprocal, square_root

# Of a power, a little beyond any number of MAX_DIGITS digits.
_MOST_BITS = 4 * MAX_DIGITS
# Multiplying out (√2 + √3)² finds 5 + 2·√6. With more terms than this, it could take hours.
_MOST_EXPANDED_TERMS = 256


def is_sympy_array(X: Any) -> bool:
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(X, sympy.NDimArray) and bool(X.shape)


def is_sympy_vector(item: Any) -> bool:
    if (sympy := sys.modules.get("sympy")) is None:
        return False
    is_flat_matrix = isinstance(item, sympy.MatrixBase) and 1 in item.shape
    return is_flat_matrix or isinstance(item, sympy.Point | sympy.Tuple)


def without_sympy(cells: Array) -> Array:
    """The table with int, Fraction, float and Surd in their place. Its surds have one radicand."""
    sympy = sys.modules.get("sympy")
    if not (sympy and any(issubclass(kind, sympy.Expr) for kind in set(map(type, cells.flat)))):
        return cells
    cells, number_of = cells.copy(), functools.cache(_number)
    first: tuple[Surd, str] | None = None
    for index, cell in enumerate(cells.flat):
        if not isinstance(cell, sympy.Expr):
            continue
        place = divmod(index, cells.shape[1])
        try:
            number = number_of(cell)
        except (NotInField, ZeroDivisionError):
            raise ValueError(f"X has {_described(cell, *place)}, {_fault(cell)}") from None
        except OverflowError:
            raise TooLargeError(
                f"the number in row {place[0]}, column {place[1]} of X passes the limit of "
                f"{MAX_DIGITS} digits"
            ) from None
        if isinstance(number, Surd):
            first = first or (number, _described(cell, *place))
            try:
                number = Surd(*parts(number, first[0].radicand), first[0].radicand)
            except NotInField:
                raise ValueError(
                    f"X has {first[1]} and {_described(cell, *place)}, which are in different "
                    "quadratic fields; all coordinates must be a + b·√d for one d"
                ) from None
        cells[place] = number
    return cells


def _described(cell: Any, row: int, column: int) -> str:
    try:
        text = f"{cell!s:.80}"
    except ValueError:  # Python does not print very long integers.
        text = "a long number"
    return f"{text} in row {row}, column {column}"


def _fault(cell: Any) -> str:
    sympy = sys.modules["sympy"]
    if cell.free_symbols or cell.has(sympy.I, sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        return "but coordinates must be finite real numbers"
    if cell.has(sympy.Float):
        return "which holds a rounded sympy.Float; write that as a sympy.Rational"
    return (
        "which is not recognised as a + b·√d with rational a, b and d; other irrational numbers "
        "have no exact meaning here, and are never rounded"
    )


def _number(cell: Any) -> "Quadratic | float":
    sympy = sys.modules["sympy"]
    # A matrix turns Python's floats into these.
    if cell.is_Float and math.isfinite(value := float(cell)) and (cell - value).is_zero:
        return value
    try:
        return _evaluated(cell)
    except NotInField:
        if _expanded_terms(cell) > _MOST_EXPANDED_TERMS:
            raise
        return _evaluated(sympy.expand(sympy.radsimp(cell.doit())))


def _evaluated(expression: Any) -> Quadratic:
    sympy = sys.modules["sympy"]
    if expression.is_Rational:
        return expression.p if expression.q == 1 else Fraction(expression.p, expression.q)
    if expression is sympy.GoldenRatio:
        return Surd(Fraction(1, 2), Fraction(1, 2), 5)
    if isinstance(expression, sympy.AlgebraicNumber):
        return _evaluated(expression.as_expr())
    if expression.is_Add:
        return sum(map(_evaluated, expression.args))
    if expression.is_Mul or expression.is_Pow:
        return _product(expression.args if expression.is_Mul else [expression])
    raise NotInField


def _product(factors: Iterable[Any]) -> Quadratic:
    """The square roots go under one sign: sin(2π/5) / sin(π/5) is in a field, and neither part."""
    outside: Quadratic = 1
    inside: Quadratic = 1
    for factor in factors:
        if not factor.is_Pow:
            outside *= _evaluated(factor)
        elif factor.exp.is_Integer:
            outside *= _power(_evaluated(factor.base), factor.exp.p)
        elif _is_half(factor.exp) and not (base := _evaluated(factor.base)) < 0:
            inside *= _power(base, factor.exp.p)
        else:
            raise NotInField
    return outside * square_root(inside)


def _is_half(exponent: Any) -> bool:
    return bool(exponent.is_Rational) and exponent.q == 2


def _power(base: Quadratic, exponent: int) -> Quadratic:
    if exponent < 0:
        return _power(reciprocal(base), -exponent)
    result: Quadratic = 1
    for bit in f"{exponent:b}":
        result = result * result * (base if bit == "1" else 1)
        for part in parts(result, result.radicand if isinstance(result, Surd) else 1):
            if max(abs(part.numerator), part.denominator).bit_length() > _MOST_BITS:
                raise OverflowError
    return result


def _expanded_terms(expression: Any) -> int:
    """A bound on the terms that an expression has once it is multiplied out."""
    terms = [_expanded_terms(argument) for argument in expression.args]
    if expression.is_Pow and expression.exp.is_Rational:
        times = min(abs(expression.exp.p) // expression.exp.q + 1, _MOST_EXPANDED_TERMS)
        return min(math.comb(terms[0] + times - 1, times), _MOST_EXPANDED_TERMS + 1)
    return sum(terms) if expression.is_Add else math.prod(terms)
