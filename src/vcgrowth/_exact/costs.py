"""The steps of NumPy's operations on exact integers, as measured by benchmarks/prices.py."""

from vcgrowth._base.types import Array

WORD_STEPS = 3
PYTHON_INT_STEPS = 50


def pass_steps(integers: Array) -> int:
    """One arithmetic operation on every entry. The last row stands for the lengths of all."""
    if integers.dtype != object or not integers.size:
        return WORD_STEPS * integers.size
    bits = max(int(entry).bit_length() for entry in integers[-1:].ravel()[-8:])
    return (PYTHON_INT_STEPS + bits // 8) * integers.size
