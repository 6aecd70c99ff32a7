from vcgrowth._base.types import Array
from vcgrowth._kernels.control import StopFlag

def count_extensions(vectors: Array, bits: int, prefix: Array, stop: StopFlag) -> int: ...
