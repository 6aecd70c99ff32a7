"""How a search for a largest shattered set reports the bounds that it reached in time."""

from vcgrowth._base.types import Indices
from vcgrowth._kernels.control import Stopped


class Unfinished(Stopped):
    """The time ran out. `rows` are shattered, and no set of more than `upper` points is."""

    def __init__(self, rows: Indices, upper: int) -> None:
        super().__init__(rows, upper)
        self.rows, self.upper = rows, upper
