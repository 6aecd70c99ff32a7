"""Turn a column of class names into 0/1 labels."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np

from vcgrowth._base.types import Labels
from vcgrowth._cli.errors import InputError
from vcgrowth._cli.output import listed
from vcgrowth._cli.reading.table import Table, composed


@dataclass(frozen=True)
class Classes:
    """The labels, and the names in the file of label 0 and label 1."""

    labels: Labels
    names: tuple[str, str]


def two_classes(table: Table, column: int, positive: str | None) -> Classes:
    values, words = table.classes(column)
    spelling = dict(zip(values, words, strict=True))
    found = f"{table.describe(column)} holds {listed([spelling[v] for v in sorted(spelling)])}"
    if positive is not None:
        chosen = _matching(positive, spelling, dict(zip(words, values, strict=True)))
        if chosen is None:
            raise InputError(f"--positive: no row has the label {positive!r}; {found}")
    elif len(spelling) == 2:
        chosen = max(spelling)
    elif len(spelling) == 1 and values[0] in (-1, 0, 1):
        chosen = 1
    else:
        raise InputError(f"{found}, which are not two classes; name label 1 with --positive")
    others = [spelling[value] for value in sorted(spelling) if value != chosen]
    letters = isinstance(chosen, str) and _letters(chosen)
    if alike := [repr(name) for name in others if letters and _letters(name) == letters]:
        table.notes.append(f"label 1 is exactly {chosen!r}, so label 0 has {listed(alike)}")
    names = (listed(others) or "0", spelling.get(chosen, "1"))
    return Classes(np.array([value == chosen for value in values]), names)


def _matching(positive: str, spelling: dict[Any, str], meaning: dict[str, Any]) -> Any:
    """The class that is spelled so, or else the one that is the same number or truth value."""
    if composed(positive) in meaning:
        return meaning[composed(positive)]
    word = positive.strip().lower()
    with suppress(InvalidOperation, ValueError):
        number = Decimal({"true": "1", "false": "0"}.get(word, word))
        for value in spelling:
            if value == (float(number) if isinstance(value, float) else number):
                return value
    return None


def _letters(name: str) -> str:
    """What is left of a name without its case, width and punctuation."""
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", name).casefold())
