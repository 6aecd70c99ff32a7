"""Two counts of chambers that share no idea with deletion and restriction, for cross-checks."""

import itertools
import math
from functools import partial

import numpy as np

from vcgrowth._algorithms.linear.matroid import distinct_lines
from vcgrowth._base.combinatorics import subsets_up_to
from vcgrowth._base.limits import TooLargeError, require_memory
from vcgrowth._base.types import Array, Integers
from vcgrowth._exact.limbs import minor_width, to_limbs
from vcgrowth._exact.primes import minor_bits
from vcgrowth._exact.rank import find_basis
from vcgrowth._kernels.control import StopFlag
from vcgrowth._kernels.linear.exhaustive import (
    MOST_OPEN,
    count_feasible,
    minor_signs,
    signed_circuits,
)
from vcgrowth._kernels.linear.lp import count_extensions
from vcgrowth._work import Work

# At this size there are up to 10 million circuits, and every further row doubles them.
MOST_EXHAUSTIVE = 26

_TASK_STEPS = 10**7
_ADVICE = 'Use method="auto", or estimate_count.'


def count_by_lp(vectors: Integers, work: Work) -> int:
    """Extend each feasible labelling of the first rows by the next row, with one LP a node."""
    lines = _lines(vectors)
    size = len(lines)
    if not size:
        return 1
    what = f'Counting {size} distinct points by method="lp"'
    require_memory(size * size, what, _ADVICE)
    lines = _spanning_columns(lines, work)
    rank, width = lines.shape[1], minor_width(lines)
    steps = subsets_up_to(size - 1, rank) * 2 * rank * (rank + 8) * width * (width + 2)
    work.require(steps, f"{what} in rank {rank}", _ADVICE)
    # The opposite of a chamber is one too, so the first label is fixed.
    free = min(size - 1, 12, (steps // _TASK_STEPS).bit_length())
    tasks = ["1" + "".join(labels) for labels in itertools.product("01", repeat=free)]
    job = partial(_extend, to_limbs(lines, width), minor_bits(lines))
    return 2 * sum(work.map(job, tasks, [steps >> free] * len(tasks), "Counting", "lp"))


def count_exhaustively(vectors: Integers, work: Work) -> int:
    """Decide all 2^l labellings: one is feasible unless it agrees with a signed circuit."""
    lines = _lines(vectors)
    size = len(lines)
    if not size:
        return 1
    if size > MOST_EXHAUSTIVE:
        raise TooLargeError(
            f'method="exhaustive" would decide 2^{size} labellings, '
            f"beyond its limit of 2^{MOST_EXHAUSTIVE}. {_ADVICE}"
        )
    lines = _spanning_columns(lines, work)
    rank, width = lines.shape[1], minor_width(lines)
    minors, most_circuits = math.comb(size, rank), math.comb(size, rank + 1)
    products = sum(2 * k * math.comb(size - k + 1, rank - k + 2) for k in range(2, rank + 1))
    minor_steps = minors + products * (width + 2) ** 2
    # The last label stays 0, as a labelling and its opposite are feasible together.
    open_rows = min(size - 1, MOST_OPEN)
    prefixes = range(2 ** (size - 1 - open_rows))
    sieve_steps = 4 * most_circuits + 3**open_rows // 200
    steps = minor_steps + len(prefixes) * sieve_steps
    work.require(steps, f"Deciding all 2^{size} labellings", _ADVICE)

    length = -(-minors // min(256, minor_steps // _TASK_STEPS + 1))
    ranges = [(first, min(first + length, minors)) for first in range(0, minors, length)]
    job = partial(_minor_signs, to_limbs(lines, width))
    costs = [minor_steps / len(ranges)] * len(ranges)
    signs = np.concatenate(work.map(job, ranges, costs, "Finding circuits"))
    circuits = work.call(partial(signed_circuits, signs, size, rank), 4 * rank * most_circuits)
    sieve, costs = partial(_sieve, circuits, open_rows), [sieve_steps] * len(prefixes)
    return 2 * sum(work.map(sieve, prefixes, costs, "Counting", "exhaustive"))


def _lines(vectors: Integers) -> Integers:
    """One vector for each direction, in a scattered order that checkpoints rely on.

    The first rows of sorted data span little, which would make the tasks very uneven.
    """
    lines = distinct_lines(vectors)
    return lines[np.argsort(np.arange(len(lines), dtype=np.uint32) * np.uint32(2654435769))]


def _spanning_columns(lines: Integers, work: Work) -> Integers:
    """As many columns as the rank, with the first nonzero entry of each row positive."""
    lines = lines[:, np.sort(find_basis(lines, work).columns)]
    leading = lines[np.arange(len(lines)), (lines != 0).argmax(axis=1)]
    return lines * np.where(leading < 0, -1, 1)[:, None]


def _extend(limbs: Array, bits: int, labels: str, stop: StopFlag) -> int:
    prefix = np.array([1 if label == "1" else -1 for label in labels], dtype=np.int8)
    return count_extensions(limbs, bits, prefix, stop)


def _minor_signs(limbs: Array, numbers: tuple[int, int], stop: StopFlag) -> Array:
    return minor_signs(limbs, *numbers, stop)


def _sieve(circuits: Array, open_rows: int, prefix: int, stop: StopFlag) -> int:
    return count_feasible(circuits, open_rows, prefix, stop)
