"""Whitney numbers that follow from others, or from general position."""

import itertools
from collections.abc import Sequence


def uniform_numbers(size: int, rank: int) -> list[int]:
    """Those of vectors in general position: W_k = C(n, k) below the rank, which is at least 1."""
    binomials = itertools.accumulate(
        range(1, rank), lambda last, k: last * (size - k + 1) // k, initial=1
    )
    return with_last(list(binomials))


def with_last(numbers: Sequence[int]) -> list[int]:
    """Add W_r to the others: the alternating sum of all is χ(1), which is 0."""
    return [*numbers, sum(numbers[::-2]) - sum(numbers[-2::-2])]


def with_last_two(numbers: Sequence[int], chambers: int) -> list[int]:
    """Add W_{r−1} and W_r to the others: every second number sums to half the chambers."""
    return with_last([*numbers, chambers // 2 - sum(numbers[-2::-2])])
