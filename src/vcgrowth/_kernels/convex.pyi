from collections.abc import Callable

from vcgrowth._base.types import Array
from vcgrowth._kernels.control import StopFlag

def count_walks(edges: Array, prime: int, table: Array, stop: StopFlag) -> None: ...
def heaviest_walks(edges: Array, weights: Array, table: Array, stop: StopFlag) -> None: ...
def gains_below(slopes: Array, gains: Array, stop: StopFlag) -> Array: ...
def closed_sets(
    implications: Array,
    ones: int,
    open: int,
    stop: StopFlag,
    emit: Callable[[Array], None] | None = None,
) -> int: ...
