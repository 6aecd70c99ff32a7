from collections import deque
from collections.abc import Callable

from vcgrowth._base.types import Array, Packed
from vcgrowth._kernels.control import StopFlag

def list_chambers(
    limbs: Array,
    pairs: int,
    spare: deque[bytearray],
    paths: list[list[int]],
    stop: StopFlag,
    emit: Callable[[Packed], None],
) -> None: ...
def cheapest_chamber(
    limbs: Array, gains: Array, bound: int, paths: list[list[int]], stop: StopFlag
) -> tuple[int, Packed] | None: ...
