from vcgrowth._base.types import Array
from vcgrowth._kernels.control import StopFlag

def eliminate(matrix: Array, prime: int, stop: StopFlag) -> Array: ...
