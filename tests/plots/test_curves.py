import math

import numpy as np
import pytest
from matplotlib.figure import Figure

import vcgrowth as vg
from tests.support.samples import iris


def drawn(result, **options):
    """The lines of a plot by their labels, once it has been rendered."""
    ax = Figure().subplots()
    assert result.plot(ax, **options) is ax
    ax.figure.draw_without_rendering()
    return ax, {line.get_label(): line.get_xydata().tolist() for line in ax.lines}


def test_growth_tells_proved_maxima_from_lower_bounds():
    curve = vg.growth_function(vg.Boxes(), iris(), [12, 1], samples=9, rng=0)
    _, lines = drawn(curve)
    assert lines["proved maximum"] == [[1, 1]]
    assert lines["lower bound"] == [[12, math.log2(curve.counts[0])]]
    assert lines["all $2^l$ labellings"] == [[1, 1], [12, 12]]


def test_entropy_per_point():
    curve = vg.entropy(vg.Thresholds(), range(8), [7, 0, 3])
    assert drawn(curve)[1]["entropy"] == [[0, 0], [3, 2], [7, 3]]
    assert drawn(curve, per_point=True)[1]["entropy"] == [[0, 0], [3, 2 / 3], [7, 3 / 7]]
    assert curve.to_frame()["mean"].tolist() == [3, 0, 2]


@pytest.mark.parametrize("dim", [1, 2, 4])
def test_the_witness(dim):
    result = vg.vc_dimension(vg.Hyperplanes(), iris()[:, :dim])
    ax, _ = drawn(result)
    if dim > 2:
        shown = [line.get_ydata() for line in ax.lines]
    else:
        shown = ax.collections[0].get_offsets()[:, :dim]
    assert np.array_equal(shown, result.witness)
    assert result.to_frame()["value"].tolist() == [dim + 1]


def test_a_name_is_not_read_as_mathematics():
    class Priced(vg.Thresholds):
        def __repr__(self):
            return r"$\nonsense$"

    for result in (vg.entropy(Priced(), [1, 2], 1), vg.vc_dimension(Priced(), [1, 2])):
        assert r"$\nonsense$" in drawn(result)[0].get_title()
