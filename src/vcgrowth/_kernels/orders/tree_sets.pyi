from collections.abc import Sequence
from typing import Any

from vcgrowth._base.types import Array
from vcgrowth._kernels.control import StopFlag

def count_each(
    rows: Array, ranks: Array, depth: int, most_bytes: int, stop: StopFlag
) -> list[int] | None: ...
def build_pieces(
    points: tuple[Array, Array], depth: int, most_bytes: int, stop: StopFlag
) -> tuple[Array, Array, Array, Array] | None: ...
def join(
    pieces: Sequence[Array], bits: int, listing: bool, task: Sequence[int], stop: StopFlag
) -> Any: ...
