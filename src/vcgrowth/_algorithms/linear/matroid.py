"""The simplification of a matroid and its connected components, whose counts of chambers multiply.

For n vectors of rank r they take a few eliminations, of O(n·r²) operations each.
"""

import itertools
from collections.abc import Callable

import numpy as np

from vcgrowth._base.arrays import narrowed
from vcgrowth._base.equal_rows import distinct_rows
from vcgrowth._base.types import Array, Indices, Integers, Labels
from vcgrowth._exact.rank import coordinates, find_basis, modular_basis, primitive
from vcgrowth._work import Work


def merge_parallel(vectors: Integers) -> tuple[Integers, Indices, Labels]:
    """One primitive vector per line, and for every row its line and whether it points backwards."""
    vectors = primitive(vectors)
    flipped = vectors[np.arange(len(vectors)), np.argmax(vectors != 0, axis=1)] < 0
    vectors = np.where(flipped[:, None], -vectors, vectors)
    firsts, line_of = distinct_rows(vectors)
    return vectors[firsts], line_of, flipped


def distinct_lines(vectors: Integers) -> Integers:
    """The shortest vector of each direction, up to sign, in the order of their first occurrence."""
    if not vectors.size or (vectors[:, 0] == 1).all():
        return vectors[distinct_rows(vectors)[0]]
    lines, line_of, _ = merge_parallel(vectors)
    lengths = np.abs(np.gcd.reduce(vectors, axis=1))
    shortest = np.full(len(lines), lengths.max(), dtype=lengths.dtype)
    np.minimum.at(shortest, line_of, lengths)
    return narrowed(lines * shortest[:, None])


def scattered_lines(vectors: Integers) -> Integers:
    """One vector for each direction, in a scattered order that checkpoints rely on.

    The first rows of sorted data span little, which would make the tasks very uneven.
    """
    lines = distinct_lines(vectors)
    return lines[np.argsort(np.arange(len(lines), dtype=np.uint32) * np.uint32(2654435769))]


def spanning_columns(lines: Integers, work: Work) -> Integers:
    """As many columns as the rank, with the first nonzero entry of each row positive."""
    lines = lines[:, np.sort(find_basis(lines, work).columns)]
    leading = lines[np.arange(len(lines)), (lines != 0).argmax(axis=1)]
    return lines * np.where(leading < 0, -1, 1)[:, None]


def direct_summands(
    vectors: Integers, work: Work, check_part: Callable[[int, int], None] | None = None
) -> tuple[int, list[Integers]]:
    """Split vectors of distinct directions into parts whose numbers of chambers multiply.

    Returns how many vectors stand alone, each a factor 2, and the other parts. Those cannot be
    split further, and have as many columns as their rank. `check_part` may be told a part's likely
    size and rank, before the proof, so that it can refuse the job.
    """
    size, width = vectors.shape
    basis, uses = modular_basis(vectors[:: max(1, size // (4 * width + 16))], work)
    if basis.rank == size:
        return size, []
    if basis.rank == width and uses.all(axis=0).any():
        return 0, [vectors]
    if check_part and uses.shape[1] == size:
        for rows in linked_rows(uses):
            check_part(len(rows), int(np.isin(rows, basis.rows).sum()))
    vectors = vectors[:, np.sort(find_basis(vectors, work).columns)]
    for attempt in itertools.count():
        basis, uses = modular_basis(vectors, work, attempt)
        groups = linked_rows(uses)
        parts = [vectors[rows] for rows in groups if len(rows) > 1]
        parts = [part[:, np.sort(find_basis(part, work).columns)] for part in parts]
        alone = len(groups) - len(parts)
        # The prime may have hidden a link. It has not if the parts' true ranks add up.
        if alone + sum(part.shape[1] for part in parts) == basis.rank == vectors.shape[1]:
            break
    return alone, parts


def linked_rows(uses: Array) -> list[Indices]:
    """Group the rows, each with the basis rows that it uses."""
    size = uses.shape[1]
    if uses.all(axis=0).any():
        return [np.arange(size)]
    # SciPy has this, but takes longer to import than most sparse sets take to count.
    group_of = np.arange(size)
    for users in uses:
        linked = np.zeros(size, dtype=bool)
        linked[group_of[users]] = True
        group_of[linked[group_of]] = linked.argmax()
    order = np.argsort(group_of, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(group_of[order])) + 1)


def in_own_basis(vectors: Integers, work: Work) -> Integers:
    """Vectors of full rank in a basis of their own, if that makes their entries much shorter."""

    def longest(matrix: Integers) -> int:
        return int(np.abs(matrix).max()).bit_length()

    size, length = len(vectors), longest(vectors[:64])
    if length <= 12:
        return vectors
    basis = find_basis(vectors, work)
    for rows in (np.arange(max(size - 4, 0), size), np.arange(size)):
        rewritten = primitive(coordinates(vectors, basis, rows, work)[0])
        if 2 * longest(rewritten) > length:
            return vectors
    return rewritten
