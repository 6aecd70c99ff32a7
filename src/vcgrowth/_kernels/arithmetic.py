"""The kernels, NumPy and Python's floats all obey the thread's modes, which any library can set."""

from collections.abc import Iterator
from contextlib import contextmanager

from vcgrowth._kernels.float_modes import DefaultModes, keeps_subnormals, rounds_to_nearest


def require_default_arithmetic() -> None:
    """Refuse to compute in modes for which the comparisons and error bounds do not hold."""
    if not keeps_subnormals():
        fault = (
            "flushes subnormal floats to zero, as after loading a library built with -ffast-math"
        )
    elif not rounds_to_nearest():
        fault = "does not round floats to the nearest"
    else:
        return
    raise RuntimeError(
        f"this thread {fault}, so exact answers could be wrong. "
        "Make the call inside `with vcgrowth.default_arithmetic():`."
    )


@contextmanager
def default_arithmetic() -> Iterator[None]:
    """Give this thread IEEE 754's default floating-point modes, and afterwards its own again.

    The library refuses to compute in a thread that flushes subnormal floats to zero, or that does
    not round to the nearest. Inside this context it always computes.

    Examples
    --------
    >>> import vcgrowth as vg
    >>> with vg.default_arithmetic():
    ...     vg.count(vg.Thresholds(), [0, 1e-310, 2e-310, 3e-310])
    5
    """
    with DefaultModes():
        require_default_arithmetic()
        yield
