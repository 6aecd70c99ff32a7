"""The families' names on the command line, as in `intervals:k=2`."""

import inspect
from typing import Any

import click

import vcgrowth
from vcgrowth._families.protocol.family import Family

# The name, and the class in `vcgrowth`, whose arguments are the family's parameters.
FAMILIES = {
    "thresholds": "Thresholds",
    "intervals": "Intervals",
    "hyperplanes": "Hyperplanes",
    "polynomials": "Polynomials",
    "balls": "Balls",
    "boxes": "Boxes",
    "stumps": "Stumps",
}

FAMILY_HELP = (
    f"One of {', '.join(FAMILIES)}. Parameters follow a colon: intervals:k=2, "
    "polynomials:degree=2, hyperplanes:through_origin=true, thresholds:two_sided=true."
)


def parse_family(text: str) -> Family:
    name, _, settings = (part.strip() for part in text.lower().partition(":"))
    if name not in FAMILIES:
        raise ValueError(f"{name!r} is not one of {', '.join(FAMILIES)}")
    kind = getattr(vcgrowth, FAMILIES[name])
    parameters = inspect.signature(kind).parameters
    arguments = {}
    for setting in filter(None, settings.split(",")):
        key, _, value = (part.strip() for part in setting.partition("="))
        key = key.replace("-", "_")
        if key not in parameters:
            known = f"takes {', '.join(parameters)}" if parameters else "has no parameters"
            raise ValueError(f"{name} {known}; {key!r} is unknown")
        arguments[key] = _parameter_value(key, value)
    for key, parameter in parameters.items():
        if parameter.default is parameter.empty and key not in arguments:
            raise ValueError(f"{name} needs its {key}, as in {name}:{key}=2")
    return kind(**arguments)


def _parameter_value(key: str, text: str) -> bool | int:
    if text in ("", "true", "false"):
        return text != "false"
    try:
        return int(text)
    except ValueError:
        raise ValueError(f"{key} must be a whole number, true or false, not {text!r}") from None


def family_name(family: Family) -> str:
    """The text that `parse_family` reads as this family, without parameters at their default."""
    name = next(name for name, kind in FAMILIES.items() if kind == type(family).__name__)
    settings = ",".join(
        f"{key}={getattr(family, key)}".lower()
        for key, parameter in inspect.signature(type(family)).parameters.items()
        if getattr(family, key) != parameter.default
    )
    return f"{name}:{settings}" if settings else name


class FamilyType(click.ParamType):
    name = "family"

    def convert(self, value: Any, param: Any, ctx: Any) -> Family:
        try:
            return value if isinstance(value, Family) else parse_family(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)
