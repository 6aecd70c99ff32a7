"""Arrays of exact integers, their hashing, and blocks of rows short enough for Ctrl-C."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from vcgrowth._base.types import Array, Indices, Integers

_BLOCK_CELLS = 2**16
# 2^64 over the golden ratio, as in Fibonacci hashing.
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def row_blocks(rows: int, width: int, cells: int = _BLOCK_CELLS) -> Iterator[slice]:
    """Slices of consecutive rows, with about that many cells each."""
    step = max(cells // max(width, 1), 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def mix_bits(words: Array) -> Array:
    """Hash uint64 words in place, one to one."""
    words ^= words >> np.uint64(32)
    words *= HASH_MULTIPLIER
    words ^= words >> np.uint64(29)
    return words


def narrowed(integers: Any) -> Integers:
    """Store integers as int64 where they leave room for one addition, else as Python ints."""
    array = integers if isinstance(integers, np.ndarray) else np.array(integers, dtype=object)
    for block in row_blocks(len(array), array.size // len(array)) if array.size else ():
        if max(-int(array[block].min()), int(array[block].max())) >= 2**62:
            return array.astype(object, copy=False)
    return array.astype(np.int64, copy=False)


def spread(rows: Indices, most: int) -> Indices:
    """At most so many of the rows, evenly spaced."""
    return rows if len(rows) <= most else rows[np.arange(most) * len(rows) // most]
