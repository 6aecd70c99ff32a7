"""Searches over whole numbers, and over the floats."""

import struct
from collections.abc import Callable

from vcgrowth._base.limits import TooLargeError, roughly
from vcgrowth.bounds._balls import MAX_SIZE
from vcgrowth.bounds._log_growth import OUT_OF_RANGE

# A true growth function needs none, as ln m(l) / l never rises. A caller's formula may.
_DOUBLINGS_AHEAD = 12


def first_true(holds: Callable[[int], bool], failing: int, holding: int) -> int:
    """Bisect for where `holds` turns true. Neither end is tried, and `bisect` stops at 2^63."""
    while holding - failing > 1:
        middle = (failing + holding) // 2
        if holds(middle):
            holding = middle
        else:
            failing = middle
    return holding


def least_chance(holds: Callable[[float], bool]) -> float:
    """The float in (0, 1) at which `holds` turns true, or 1. Positive floats sort as their bits."""

    def with_bits(bits: int) -> float:
        return struct.unpack("d", struct.pack("q", bits))[0]

    (one,) = struct.unpack("q", struct.pack("d", 1.0))
    return with_bits(first_true(lambda bits: holds(with_bits(bits)), 0, one))


def least_lasting_size(holds: Callable[[int], bool]) -> int:
    """The size after the last one at which `holds` fails."""
    failing, size = 0, 1
    while size <= max(failing, 1) << _DOUBLINGS_AHEAD and failing < MAX_SIZE:
        try:
            if not holds(size):
                failing = size
        except OUT_OF_RANGE:
            if size <= max(2 * failing, 1):
                raise
            break
        if size == MAX_SIZE:
            break
        size = min(2 * size, MAX_SIZE)
    if failing == MAX_SIZE:
        raise TooLargeError(
            f"no sample size up to the limit of {roughly(MAX_SIZE)} gives this guarantee. "
            "None at all does if the growth function is 2^l."
        )
    return first_true(holds, failing, min(max(2 * failing, 1), MAX_SIZE))
