from vcgrowth._base.types import Array, Floats

EXACT: int
PLAIN: int
MISREAD: int
DECIMALS: int
GRID: int
TIES: int
TIES_POSSIBLE: int
TIES_FOUND: int
SURVEY_ROWS: int
SCREEN_WIDTH: int

def survey_columns(
    rows: Array, single: bool, reading: tuple[Floats, ...]
) -> tuple[list[int], list[float], list[float], list[float]]: ...
def near_ties(columns: Array) -> list[int]: ...
def clearly_full_rank(
    cells: Array,
    kinds: list[int],
    epsilons: list[float],
    affine: bool,
    sphere: bool,
    factors: Array | None,
) -> bool: ...
