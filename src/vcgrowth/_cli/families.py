"""The families' names on the command line, as in `intervals:k=2` and `any-of(boxes,balls)`."""

import inspect
import itertools
import re
from fractions import Fraction
from typing import Any

import click

from vcgrowth._families.protocol.family import Family
from vcgrowth._families.registry import _FAMILIES

_DEEPEST_NESTING = 20
_NUMBER = float | Fraction
# A decimal whose exponent is short enough to expand, or a fraction.
_NUMERAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?|\d+/0*[1-9]\d*")


def _parameters(kind: type) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(kind).parameters)


def _settings(kind: type) -> dict[str, inspect.Parameter]:
    """The parameters that are no families."""
    return {key: each for key, each in _parameters(kind).items() if each.annotation is not Family}


def _word(kind: type) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "-", kind.__name__).lower()


# Those whose arguments can all be typed.
FAMILIES = {
    _word(kind): kind
    for kind in _FAMILIES.values()
    if all(each.annotation in (bool, int, _NUMBER) for each in _settings(kind).values())
}

FAMILY_HELP = (
    f"One of {', '.join(FAMILIES)}. Parameters follow a colon: intervals:k=2, "
    "polynomials:degree=2, hyperplanes:through_origin=true, thresholds:two_sided=true, "
    "margin-hyperplanes:margin=0.1. "
    "Parts go in parentheses: any-of(boxes,balls)."
)


def parse_family(text: str) -> Family:
    name, *rest = (part.strip() for part in re.split(r"([:(])", text.lower(), maxsplit=1))
    if name not in FAMILIES:
        raise ValueError(f"{name!r} is not one of {', '.join(FAMILIES)}")
    kind, (mark, listed) = FAMILIES[name], rest or ["", ""]
    settings = _settings(kind)
    has_parts = len(settings) < len(_parameters(kind))
    parts, arguments = [], {}
    for item in _items(f"({listed})" if mark != "(" else f"({listed}"):
        key, _, value = (part.strip() for part in item.partition("="))
        if (setting := key.replace("-", "_")) in settings:
            arguments[setting] = _parameter_value(settings[setting], value)
        elif has_parts:
            parts.append(parse_family(item))
        else:
            known = f"takes {', '.join(settings)}" if settings else "has no parameters"
            raise ValueError(f"{name} {known}; {setting!r} is unknown")
    for key, parameter in settings.items():
        if parameter.default is parameter.empty and key not in arguments:
            raise ValueError(f"{name} needs its {key}, as in {name}:{key}=2")
    try:
        inspect.signature(kind).bind(*parts, **arguments)
    except TypeError:
        raise ValueError(f"{name} takes one family, as in {name}(boxes)") from None
    return kind(*parts, **arguments)


def _items(text: str) -> list[str]:
    """What the outermost commas separate in a text in parentheses."""
    depths = list(itertools.accumulate((char == "(") - (char == ")") for char in text))
    if depths[-1] or 0 in depths[:-1] or max(depths) > _DEEPEST_NESTING:
        raise ValueError(f"the parentheses must match, and nest at most {_DEEPEST_NESTING} deep")
    commas = [i for i, char in enumerate(text) if char == "," and depths[i] == 1]
    items = (text[a + 1 : b].strip() for a, b in itertools.pairwise([0, *commas, len(text) - 1]))
    return list(filter(None, items))


def _parameter_value(parameter: inspect.Parameter, text: str) -> bool | int | Fraction:
    key = parameter.name
    if parameter.annotation == _NUMBER:
        if not _NUMERAL.fullmatch(text):
            raise ValueError(f"{key} must be a number such as 0.1 or 1/3, not {text!r}")
        return Fraction(text)
    if text in ("", "true", "false"):
        return text != "false"
    try:
        return int(text)
    except ValueError:
        raise ValueError(f"{key} must be a whole number, true or false, not {text!r}") from None


def family_name(family: Family) -> str:
    """The text that `parse_family` reads as this family, without parameters at their default."""
    parts: list[str] = []
    settings = []
    for key, parameter in _parameters(type(family)).items():
        value = getattr(family, key)
        if parameter.annotation is Family:
            parts += map(family_name, value if isinstance(value, tuple) else [value])
        elif value != parameter.default:
            settings.append(f"{key}={value}".lower())
    name, items = _word(type(family)), ",".join(parts + settings)
    if parts or len(settings) > 1:
        return f"{name}({items})"
    return f"{name}:{items}" if items else name


class FamilyType(click.ParamType):
    name = "family"

    def convert(self, value: Any, param: Any, ctx: Any) -> Family:
        try:
            return value if isinstance(value, Family) else parse_family(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)
