from collections.abc import Callable

from vcgrowth._base.types import Array, Indices, Labels
from vcgrowth._kernels.control import StopFlag

class Solver:
    def __init__(
        self,
        points: Array,
        bias: bool,
        accept_above: float,
        refute_below: float,
        decide: Callable[[Array], bool] | None,
        stop: StopFlag,
    ) -> None: ...
    def widest(self, signs: Array) -> tuple[Array, Indices, Array]: ...
    def verdicts(self, signs: Array) -> Labels: ...
    def count(
        self, signs: Array, emit: Callable[[Labels], None] | None = None, chunk_rows: int = 1
    ) -> int: ...
    def cheapest(self, gains: Array, cost: int, emit: Callable[[Labels], None]) -> None: ...
    def sample(self, signs: Array, seed: int, paths: int) -> Array: ...
