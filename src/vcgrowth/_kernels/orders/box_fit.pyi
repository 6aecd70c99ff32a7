from vcgrowth._base.types import Array, Labels
from vcgrowth._kernels.control import StopFlag

def improve(
    rows: Array,
    starts: Array,
    labels: Labels,
    inside: Labels,
    kicks: int,
    steps: float,
    stop: StopFlag,
    weights: Array | None = None,
) -> bool: ...
