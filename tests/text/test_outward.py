import math

import numpy as np
import pytest

from vcgrowth._text.outward import interval_text, rounded_down, rounded_up


@pytest.mark.parametrize(
    ("limit", "down", "up"),
    [
        (math.log2(14), "3.8073", "3.8074"),
        (np.float64(0.1), "0.1000", "0.1000"),
        (-1e-9, "-0.0001", "0.0000"),
        (1e30, f"{10**30}.0000", f"{10**30}.0000"),
        (math.inf, "inf", "inf"),
    ],
)
def test_limits_stay_limits(limit, down, up):
    assert (rounded_down(limit, 4), rounded_up(limit, 4)) == (down, up)


def test_an_interval_only_widens():
    assert interval_text(0.129, 0.131, 2) == "0.12 to 0.14"
