"""The interval for the distribution behind a data set."""

import math

import numpy as np
import pytest
from scipy import stats

import vcgrowth as vg


def true_entropy(values, size):
    """Thresholds give one labelling more than there are distinct values, here uniform ones."""
    chances = np.eye(values + 1)[0]
    seen = np.arange(values + 1)
    for _ in range(size):
        chances = chances * seen / values + np.r_[0, (chances * (1 - seen / values))[:-1]]
    return chances @ np.log2(seen + 1)


@pytest.mark.parametrize(
    ("rows", "size", "samples", "widest"),
    [(12, 12, None, 4), (30, 10, 50, 4), (40, 2, None, 1.2), (2000, 10, 500, 1)],
)
def test_it_covers_where_that_of_the_table_need_not(rows, size, samples, widest):
    truth, missed = true_entropy(8, size), 0
    for seed in range(20):
        X = np.random.default_rng(seed).integers(0, 8, rows)
        curve = vg.entropy(vg.Thresholds(), X, [size], samples=samples, rng=seed)
        (low,), (high,) = curve.population_low, curve.population_high
        assert low <= truth <= high <= min(low + widest, math.log2(size + 1))
        missed += not curve.low[0] <= truth <= curve.high[0]
    assert curve.to_dict()["interval_for"] == "subsets of the data"
    assert missed or not curve.enumerated[0]


def test_a_distribution_is_its_own_population():
    curve = vg.entropy(vg.Thresholds(), stats.poisson(3), [0, 5], samples=20, rng=0)
    assert curve.interval_for == "distribution"
    assert np.array_equal([curve.low, curve.high], [curve.population_low, curve.population_high])
