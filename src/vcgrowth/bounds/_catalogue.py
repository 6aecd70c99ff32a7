"""The methods by name, and the checks on the arguments that they share."""

import dataclasses
import math
from typing import Any

from vcgrowth._base import checks
from vcgrowth._base.limits import TooLargeError, roughly
from vcgrowth.bounds import _uniform
from vcgrowth.bounds._balls import MAX_SIZE
from vcgrowth.bounds._binomial import Binomial
from vcgrowth.bounds._finite import Bernstein, Hoeffding
from vcgrowth.bounds._hypergeometric import Hypergeometric
from vcgrowth.bounds._log_growth import log_growth
from vcgrowth.bounds._method import Method
from vcgrowth.bounds._relative import Relative

_CLASSES: list[type[Method]] = [
    Hoeffding,
    Bernstein,
    _uniform.VC,
    _uniform.VCCapacity,
    _uniform.VCClosed,
    _uniform.VC1971,
    _uniform.Vapnik,
    Relative,
    _uniform.Rademacher,
    _uniform.Parrondo,
    _uniform.Devroye,
    Hypergeometric,
    Binomial,
    _uniform.VCShort,
]
CATALOGUE = {method.name: method for method in _CLASSES}
METHODS = tuple(CATALOGUE)


def options_of(name: str) -> list[str]:
    return [field.name for field in dataclasses.fields(CATALOGUE[name]) if field.name != "growth"]


def method_for(name: str, growth: Any, options: dict[str, Any]) -> Method:
    """Build a method. Call it, and use the result, inside `precise()`."""
    checks.choice("method", name, METHODS)
    allowed = options_of(name)
    for option in options:
        if option not in allowed:
            raise ValueError(
                f"{name!r} takes no option {option!r}; it takes {', '.join(allowed) or 'none'}"
            )
    if growth is None and CATALOGUE[name].counts_rules:
        growth = 1
    return CATALOGUE[name](log_growth(growth), **options)


def checked_size(size: Any) -> int:
    whole = checks.whole("size", size, 1)
    # The float 1e30 is a little above 10^30.
    if whole > max(MAX_SIZE, float(MAX_SIZE)):
        raise TooLargeError(f"size must be at most {roughly(MAX_SIZE)}, not {roughly(whole)}")
    return whole


def checked_errors(errors: Any, size: int) -> int:
    whole = checks.whole("errors", errors)
    if whole > size:
        raise ValueError(f"errors must be at most the size, {size}, not {errors!r}")
    return whole


def checked_epsilon(epsilon: Any) -> float:
    number = checks.positive("epsilon", epsilon)
    if number == math.inf:
        raise ValueError("epsilon must be finite, not inf")
    return number
