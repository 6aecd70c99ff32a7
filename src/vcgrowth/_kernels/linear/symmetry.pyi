from vcgrowth._base.types import Array
from vcgrowth._kernels.control import StopFlag

TABLE_PRIMES_BELOW: int
MOST_TABULATED_VECTORS: int

class Vectors:
    def __init__(self, primes: Array, residues: Array, /) -> None: ...

class Layout:
    width: int
    def __init__(self, words: int, primes: Array, reciprocals: Array, /) -> None: ...

class Group:
    def __init__(
        self,
        prime: int,
        left: Array,
        right: Array,
        starts: Array,
        orbits: Array,
        positions: Array,
        moves: Array,
        /,
    ) -> None: ...

class Flats:
    def __init__(self, layout: Layout) -> None: ...
    def __len__(self) -> int: ...
    def add(self, rows: Array) -> None: ...
    def rows(self, first: int = 0, most: int | None = None) -> Array: ...
    def release(self) -> Array: ...

def push_to_covers(
    vectors: Vectors,
    layout: Layout,
    group: Group,
    affinities: Array | None,
    rows: Array,
    rank: int,
    stop: StopFlag,
) -> Array: ...
def sum_lines(
    vectors: Vectors, layout: Layout, affinities: Array | None, rows: Array, stop: StopFlag
) -> list[int]: ...
