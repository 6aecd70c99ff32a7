"""Labellings as rows of whole 64-bit words, which is how the kernels combine them."""

import numpy as np

from vcgrowth._base.types import Array, Labels, Packed
from vcgrowth._points.labels import pack, unpack


def word_count(size: int) -> int:
    return max(-(-size // 64), 1)


def as_words(rows: Packed) -> Array:
    padded = np.zeros((len(rows), 8 * word_count(8 * rows.shape[1])), dtype=np.uint8)
    padded[:, : rows.shape[1]] = rows
    return padded.view(np.uint64)


def as_packed(rows: Array, size: int) -> Packed:
    return np.ascontiguousarray(rows.view(np.uint8)[:, : -(-size // 8)])


def as_labelling(row: Array, size: int) -> Labels:
    return unpack(row.view(np.uint8), size)


def target_of(wanted: Labels, costs: Array) -> Array:
    """The wanted labels, and a row for each binary digit of what the other label costs."""
    digits = np.arange(int(costs.max(initial=0)).bit_length())[:, None]
    return as_words(pack(np.vstack([wanted, costs >> digits & 1])))
