from vcgrowth._base.types import Array
from vcgrowth._kernels.control import StopFlag

def fresh_cuts(rows: Array, starts: Array, stop: StopFlag, hash_mask: int = ...) -> Array: ...
