from vcgrowth._base.types import Array
from vcgrowth._kernels.control import StopFlag

def nearest_point(rows: Array, stop: StopFlag) -> tuple[Array, Array]: ...
