from vcgrowth._base.types import Array
from vcgrowth._kernels.control import StopFlag

def independent_rows(matrix: Array, prime: int, pivots: Array, stop: StopFlag) -> int: ...
