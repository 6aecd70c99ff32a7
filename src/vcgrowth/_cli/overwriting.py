"""Refuse an output that would replace the input, or another output."""

import os
import stat
import sys
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path

import click

from vcgrowth._cli.errors import InputError
from vcgrowth._cli.foreign_families import files_run


def refuse_overwriting(file: str | None) -> None:
    """Every option of the running command that takes a path names a file to write."""
    context = click.get_current_context()
    taken = {} if file is None else {_input(file): "the input"}
    taken |= {_place(Path(path)): "the file of a family" for path in files_run}
    for option in context.command.params:
        path = context.params.get(option.name or "")
        is_output = isinstance(option, click.Option) and isinstance(option.type, click.Path)
        if not is_output or path is None or (place := _place(Path(path))) is None:
            continue
        if place in taken:
            raise InputError(
                f"{option.opts[-1]} {path} would replace {taken[place]}; name another file"
            )
        taken[place] = f"the file of {option.opts[-1]}"


def _input(file: str) -> Hashable:
    if file != "-":
        return _place(Path(file))
    # Standard input may be closed, or not be a file at all.
    with suppress(AttributeError, OSError, ValueError):
        return _identity(os.fstat(sys.stdin.fileno()))
    return None


def _place(path: Path) -> Hashable:
    """The same for all names of a file, through any links, also before it exists."""
    return _identity(path.stat()) if path.exists() else os.path.realpath(path)


def _identity(status: os.stat_result) -> Hashable:
    """None for a device or a pipe, which has no contents to lose."""
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
