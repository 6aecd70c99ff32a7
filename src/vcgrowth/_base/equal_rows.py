"""Group equal rows, in pieces short enough for Ctrl-C. Hashes propose, and comparison decides."""

import numpy as np

from vcgrowth._base.arrays import mix_bits, row_blocks
from vcgrowth._base.types import Array, Exact, Indices

# Up to this many cells, a dictionary is the quicker way.
_FEW_CELLS = 256
_LEAST_TABLE_BITS = 12


def distinct_rows(matrix: Array) -> tuple[Indices, Indices]:
    """The first occurrence of each distinct row, in order, and every row's place among them."""
    earliest = earliest_equal_rows(matrix)
    is_first = earliest == np.arange(len(matrix))
    if is_first.all():
        return earliest, earliest.copy()
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[earliest]


def earliest_equal_rows(matrix: Array) -> Indices:
    """For each row, the first one that equals it."""
    if matrix.size <= _FEW_CELLS:
        return _by_dictionary(matrix)
    earliest = _earliest_equal_hashes(_hashes(matrix))
    later = np.flatnonzero(earliest != np.arange(len(matrix)))
    misled = []
    for block in row_blocks(len(later), matrix.shape[1]):
        if (differs := matrix[later[block]] != matrix[earliest[later[block]]]).any():
            misled.append(later[block][differs.any(axis=1)])
    if misled:
        rows = np.concatenate(misled)
        # Equal rows have equal hashes, so all the equals of a misled row were misled too.
        earliest[rows] = rows[_by_dictionary(matrix[rows])]
    return earliest


def _by_dictionary(matrix: Array) -> Indices:
    seen: dict[tuple[Exact, ...], int] = {}
    rows = (row for block in row_blocks(*matrix.shape) for row in matrix[block].tolist())
    return np.array([seen.setdefault(tuple(row), i) for i, row in enumerate(rows)], dtype=np.intp)


def _words(cells: Array) -> Array:
    """A new array with a word for each number, the same for equal ones."""
    if cells.dtype == object:
        hashes = np.fromiter(map(hash, cells.flat), np.int64, cells.size)
        # Python gives -1 and -2 the same hash.
        return (hashes + (cells == -1).ravel()).view(np.uint64).reshape(cells.shape)
    # Adding 0 turns -0.0 into 0.0, after which equal floats have equal bits.
    cells = cells + 0
    return cells.view(f"u{cells.itemsize}").astype(np.uint64, copy=False)


def _hashes(matrix: Array) -> Array:
    weights = mix_bits(mix_bits(np.arange(1, matrix.shape[1] + 1, dtype=np.uint64))) | np.uint64(1)
    hashes = np.empty(len(matrix), dtype=np.uint64)
    for block in row_blocks(*matrix.shape):
        hashes[block] = mix_bits(mix_bits(_words(matrix[block])) @ weights)
    return hashes


def _earliest_equal_hashes(hashes: Array) -> Indices:
    """Each slot of a table goes to its first row. Rows with another hash try again, remixed."""
    earliest = np.empty(len(hashes), dtype=np.intp)
    open_rows = np.arange(len(hashes))
    while len(open_rows):
        bits = max(len(open_rows).bit_length(), _LEAST_TABLE_BITS)
        table, shift = np.full(1 << bits, len(earliest)), np.uint64(64 - bits)
        blocks = [open_rows[block] for block in row_blocks(len(open_rows), 1)]
        for index, rows in enumerate(blocks):
            slots = (hashes[rows] >> shift).view(np.int64)
            np.minimum.at(table, slots, rows)
            earliest[rows] = firsts = table[slots]
            later = np.flatnonzero(firsts != rows)
            blocks[index] = rows[later[hashes[firsts[later]] != hashes[rows[later]]]]
        for rows in blocks:
            hashes[rows] = mix_bits(hashes[rows])
        open_rows = np.concatenate(blocks)
    return earliest
