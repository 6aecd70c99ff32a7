from collections.abc import Callable, Sequence

from vcgrowth._base.types import Array
from vcgrowth._kernels.control import StopFlag

def walk(rows: Array, costs: Array, weights: Array, moves: int, stop: StopFlag) -> None: ...
def branch(
    rows: Array,
    costs: Array,
    stays: Array,
    decide: Callable[[list[int]], tuple[Sequence[int], float]],
    steps: float,
    stop: StopFlag,
) -> bool: ...
