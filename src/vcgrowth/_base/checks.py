"""Argument checks. An error names the argument, what is allowed and what came."""

import importlib
import numbers
from collections.abc import Collection
from types import ModuleType

import numpy as np


def whole(name: str, value: object, minimum: int = 0) -> int:
    """Return `value` as a Python int, which cannot wrap as NumPy's do."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {value!r}")
    return int(value)


def proportion(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real) or not 0 < float(value) < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {value!r}")
    return float(value)


def positive(name: str, value: object) -> float:
    """Return a number above 0. An int stays one, since it may be too large for a float."""
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Real)
        or value <= 0
        or value != value
    ):
        raise ValueError(f"{name} must be a positive number, not {value!r}")
    return int(value) if isinstance(value, numbers.Integral) else float(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def choice(name: str, value: object, allowed: Collection[str]) -> None:
    if not isinstance(value, str) or value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"{module} is not installed. It comes with the extra '{extra}': "
            f'in a clone of vcgrowth, run pip install ".[{extra}]"'
        ) from error
