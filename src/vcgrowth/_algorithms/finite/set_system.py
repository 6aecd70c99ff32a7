"""The incidence matrix of a set system, and its distinct rules by partition refinement.

Time and memory are linear in the ones of the matrix, once that is read.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from vcgrowth._base.arrays import row_blocks
from vcgrowth._base.limits import MAX_POINTS, TooLargeError, require_memory
from vcgrowth._base.types import Array, Indices
from vcgrowth._kernels.finite import Lines
from vcgrowth._work import Work

# A boolean scipy.sparse.csc_array of shape (rules, items), in canonical form, without zeros.
System: TypeAlias = Any

_BLOCK_CELLS = 2**22
_BYTES_PER_ONE = 10


def read_system(matrix: Any) -> System:
    """Check and copy a user's (N rules, n items) 0/1 matrix, dense or sparse."""
    from scipy import sparse

    if not sparse.issparse(matrix):
        try:
            matrix = np.asarray(matrix)
        except ValueError as error:
            raise ValueError("matrix must have rows of one length") from error
    if len(matrix.shape) != 2 or not matrix.shape[0]:
        raise ValueError(f"matrix must have shape (N rules, n items), N ≥ 1, not {matrix.shape}")
    if max(matrix.shape) > MAX_POINTS:
        raise TooLargeError(
            f"matrix has shape {matrix.shape}, beyond the limit of {MAX_POINTS} rules or items"
        )
    if not sparse.issparse(matrix):
        slices = row_blocks(len(matrix), matrix.shape[1], _BLOCK_CELLS)
        blocks = (_checked(matrix[rows], rows.start) for rows in slices)
        return from_blocks(blocks, matrix.shape[1])
    system = sparse.csc_array(matrix, copy=True)
    system.check_format(full_check=True)
    system.sum_duplicates()
    system.eliminate_zeros()
    if len(wrong := np.flatnonzero(system.data != 1)):
        at = wrong[0]
        column = np.searchsorted(system.indptr, at, side="right") - 1
        raise _bad_entry(system.data[at], system.indices[at], int(column))
    return system.astype(bool)


def _checked(block: Array, first_row: int) -> Array:
    if block.dtype == bool:
        return block
    ones = block == 1
    if not (valid := ones | (block == 0)).all():
        row, column = np.argwhere(~valid)[0]
        raise _bad_entry(block[row, column], first_row + row, column)
    return ones


def _bad_entry(value: Any, row: int, column: int) -> ValueError:
    shown = value.item() if isinstance(value, np.generic) else value
    return ValueError(f"matrix must hold 0 or 1, not {shown!r} in row {row}, column {column}")


def from_blocks(blocks: Iterable[Array], items: int) -> System:
    """Stack dense boolean blocks of rules, of which only one is held at a time."""
    from scipy import sparse

    members, sizes, ones = [], [np.zeros(1, dtype=np.intp)], 0
    for block in blocks:
        members.append((np.flatnonzero(block) % max(items, 1)).astype(np.int32))
        sizes.append(np.count_nonzero(block, axis=1))
        ones += len(members[-1])
        require_memory(_BYTES_PER_ONE * ones, "The table of labels", "Use fewer rules or points.")
    starts = np.cumsum(np.concatenate(sizes), dtype=np.int32)
    parts = np.ones(ones, dtype=bool), np.concatenate(members), starts
    return sparse.csr_array(parts, shape=(len(starts) - 1, items)).tocsc()


def count_subsets(system: System, subsets: Indices, work: Work) -> list[int]:
    """The number of distinct rules on the items in each row of `subsets`."""
    lines = Lines(system)
    steps = 4 * subsets.size * (1 + system.nnz / max(system.shape[1], 1))
    return work.call(lambda stop: lines.refine(subsets, stop), steps)[0].tolist()


def representatives(matrix: Any, work: Work) -> Indices:
    """The first of each set of equal rows of a CSC array, or of equal columns of a CSR one."""
    lines, every = Lines(matrix), np.arange(len(matrix.indptr) - 1)[None]
    (count,), classes = work.call(lambda stop: lines.refine(every, stop), 4 * matrix.nnz)
    first = np.full(count, len(classes))
    np.minimum.at(first, classes, np.arange(len(classes)))
    return np.sort(first)


def rule_sums(system: System, weights: Array) -> Array:
    """For each rule, the sum of the whole-number weights of the items that it labels 1."""
    return system @ weights.astype(np.int64)
