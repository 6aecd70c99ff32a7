"""Text that tells a user's families apart, and is the same in every run."""

import hashlib
import inspect
import reprlib
import types
from collections.abc import Iterator
from typing import Any

import numpy as np


def parameters(family: object) -> str:
    """A family's public attributes, in brief, as the arguments of a call."""
    shown = {
        name: value.__name__ if inspect.isroutine(value) else reprlib.repr(value)
        for name, value in vars(family).items()
        if not name.startswith("_")
    }
    return ", ".join(f"{name}={text}" for name, text in shown.items())


def describe(value: object) -> str:
    """A digest of an object's type and contents. Unlike a repr, it holds no memory address."""
    digest = hashlib.sha256()
    for part in _parts(value, ()):
        digest.update(len(part).to_bytes(8, "little") + part)
    return digest.hexdigest()[:32]


def _parts(value: Any, ancestors: tuple[int, ...]) -> Iterator[bytes]:
    yield type(value).__qualname__.encode()
    if isinstance(value, bytes):
        yield value
    elif isinstance(value, int):
        yield hex(value).encode()
    elif value is None or isinstance(value, str | float | complex):
        yield ascii(value).encode()
    elif id(value) not in ancestors:
        for item in _contents(value):
            yield from _parts(item, (*ancestors, id(value)))
        yield b"end"


def _contents(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, set | frozenset):
        return sorted(map(describe, value))
    if isinstance(value, np.ndarray):
        cells = value.tolist() if value.dtype.hasobject else value.tobytes()
        return [value.dtype.str, value.shape, cells]
    if isinstance(value, type | types.ModuleType):
        return [value.__name__]
    if isinstance(value, types.CodeType):
        return [value.co_code, value.co_consts, value.co_names]
    if isinstance(value, types.FunctionType):
        captured = [cell.cell_contents for cell in value.__closure__ or ()]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, captured]
    if isinstance(value, types.MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, types.BuiltinFunctionType | np.ufunc):
        return [value.__name__]
    try:
        reduced = value.__reduce_ex__(2)
    except TypeError:
        # A lock or an open file is no parameter.
        return []
    return [reduced] if isinstance(reduced, str) else list(reduced[1:3])
