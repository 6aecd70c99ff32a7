"""Ball arithmetic: each value is enclosed rigorously, and only its upper end is handed out."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from flint import arb, ctx

from vcgrowth._base.turns import Turns
from vcgrowth._kernels.arithmetic import require_default_arithmetic

MAX_SIZE = 10**30

# ln Γ(MAX_SIZE²) takes 207 bits before the point. Fewer bits would loosen a bound, not break it.
_BITS = 256

# FLINT's precision is global, so threads take turns at changing it.
_turns = Turns()


@contextmanager
def precise() -> Iterator[None]:
    """Compute with enough bits inside the block."""
    require_default_arithmetic()
    with _turns.lock:
        before, ctx.prec = ctx.prec, _BITS
        try:
            yield
        finally:
            ctx.prec = before


def rounded_up(ball: arb) -> float:
    """A float that is not below any point of the ball."""
    if not ball.is_finite():
        return math.inf
    top = ball.upper()
    nearest = float(top)
    return nearest if arb(nearest) >= top else math.nextafter(nearest, math.inf)


def ln(number: float) -> arb:
    return arb(number).log()


def ln_binomial(size: int, chosen: int) -> arb:
    return arb(size + 1).lgamma() - arb(chosen + 1).lgamma() - arb(size - chosen + 1).lgamma()
