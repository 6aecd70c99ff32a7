"""Ball arithmetic: each value is enclosed rigorously, and only its upper end is handed out."""

import math
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import arb, ctx

from vcgrowth._kernels.arithmetic import require_default_arithmetic

MAX_SIZE = 10**30

# ln Γ(MAX_SIZE²) takes 207 bits before the point. Fewer bits would loosen a bound, not break it.
_BITS = 256

# FLINT's precision is global, so threads take turns at changing it.
_turn = threading.RLock()


def _renew_lock() -> None:
    global _turn
    _turn = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)


@contextmanager
def precise() -> Iterator[None]:
    """Compute with enough bits inside the block."""
    require_default_arithmetic()
    with _turn:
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
