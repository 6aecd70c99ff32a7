"""The library numbers the columns of X from 0. The command calls them what the file does."""

import re
from typing import Any, TypeVar

import click

_KEY = "vcgrowth.columns"

D = TypeVar("D", bound=Any)


def remembered(data: D) -> D:
    """Keep the names of a data set's features for the rest of the command."""
    click.get_current_context().meta[_KEY] = data.columns
    return data


def in_file_terms(found: re.Match[str]) -> str:
    """Reword a match of the noun, the numbers of the columns, and what follows them."""
    context = click.get_current_context(silent=True)
    names = context.meta.get(_KEY) if context else None
    numbers = map(int, found[2].split(", "))
    shown = [names[j] if names else str(j + 1) for j in numbers]
    return f"{found[1]} {', '.join(shown)}{found[3] or ''}"
