from collections.abc import Sequence

from vcgrowth._base.types import Array
from vcgrowth._kernels.control import StopFlag

def count(
    ranks: Array, starts: Array, heights: int, task: Sequence[int], stop: StopFlag
) -> int: ...
