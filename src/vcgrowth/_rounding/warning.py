"""The warning itself: what it says, and the line that it points at."""

import sys
import warnings
from collections.abc import Sequence
from types import FrameType
from typing import Any, Literal, NamedTuple

Cause = Literal["reading", "decimals", "widened", "grid", "ties", "rank", "noise"]

_MOST_NAMED = 6
_COMMAND = ("vcgrowth._cli", "vcgrowth.__main__")

# What was seen, and its cure. `_cli/errors.py` rewords these for the command.
_TEXTS: dict[Cause, str] = {
    "reading": (
        "In {columns}, short decimals are read as their binary values, which lose their "
        'coincidences. Pass floats="decimal", or scale them to integers.'
    ),
    "decimals": (
        "In {columns}, values are within a few ulps of short decimals, but not on them. "
        "Round them, as X.astype(float).round({detail}) does, or scale them to integers."
    ),
    "widened": (
        "In {columns}, values are short decimals that were rounded to float32 and then widened. "
        "Round them to 6 significant digits, keep them as float32, or scale them to integers."
    ),
    "grid": (
        "In {columns}, values are within rounding error of an evenly spaced grid, but not on it. "
        "Use integers, or the values before they were scaled: rounding to decimals may not do."
    ),
    "ties": (
        "In {columns}, values that differ only in their last bits are told apart. "
        "Round them, or use integers."
    ),
    "rank": (
        "In {columns}, a dependence holds only up to rounding: {detail}. "
        "Drop the dependent columns, project with PCA, or use integers."
    ),
    "noise": (
        "In {columns}, values are at most {detail} in size, which is noise beside the other "
        "columns. Drop such columns, or round them to 0."
    ),
}
_MARGIN_CURE = "Or use MarginHyperplanes, with a tiny margin that is above the rounding."


class RoundingWarning(UserWarning):
    """The answer is exact for these floats, but rests on their rounding.

    Examples
    --------
    >>> import warnings, numpy as np, vcgrowth as vg
    >>> with warnings.catch_warnings(action="error", category=vg.RoundingWarning):
    ...     vg.count(vg.Thresholds(), [0.1, 0.3, 0.1 + 0.2])
    Traceback (most recent call last):
    vcgrowth.RoundingWarning: the answer is exact for these floats, but rests on their rounding. ...
    """


class Finding(NamedTuple):
    cause: Cause
    columns: list[int]
    detail: str = ""


def warn(findings: Sequence[Finding], X: Any) -> None:
    """One warning for all the findings, at the line that called the public function."""
    if not findings or (level := _callers_level(sys._getframe())) is None:
        return
    names = getattr(X, "column_names", getattr(X, "columns", None))
    texts = [
        _TEXTS[cause].format(columns=_named(columns, names), detail=detail)
        for cause, columns, detail in findings
    ]
    opening = "the answer is exact for these floats, but rests on their rounding."
    cure = [_MARGIN_CURE] if any(finding.cause != "ties" for finding in findings) else []
    warnings.warn(" ".join([opening, *texts, *cure]), RoundingWarning, stacklevel=level)


def _named(columns: list[int], names: Any) -> str:
    shown = [str(j) if names is None else repr(str(names[j])) for j in columns[:_MOST_NAMED]]
    more = f" and {len(columns) - _MOST_NAMED} more" if len(columns) > _MOST_NAMED else ""
    return f"column{'s' * (len(columns) > 1)} {', '.join(shown)}{more} of X"


def _callers_level(frame: FrameType | None) -> int | None:
    """The level of the first frame outside the library, or None if the library called that too.

    So a user's family that calls `separate` on every subset adds nothing to the one warning.
    """
    level, found = 1, None
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        ours = module.startswith("vcgrowth.") and frame.f_code.co_name != "<module>"
        if found is None and not ours:
            found = level
        elif found is not None and ours and not module.startswith(_COMMAND):
            return None
        frame, level = frame.f_back, level + 1
    return found
