import json
import math

import numpy as np
import pytest
from sklearn.datasets import load_digits

import vcgrowth as vg
from tests.support.samples import awkward, grid, iris, seeds
from vcgrowth._exact.primes import nth_prime
from vcgrowth._measures.estimate_count import summarise

PLANES = vg.Hyperplanes()


def sparse(seed):
    rng = np.random.default_rng(seed)
    return rng.integers(1, 5, (45, 7)) * (rng.random((45, 7)) < np.linspace(0.06, 0.5, 7))


@pytest.mark.parametrize(
    ("family", "X"),
    [
        (PLANES, grid(2, 5)),
        (PLANES, iris()[:60]),
        (PLANES, sparse(0)),
        (PLANES, sparse(1)),
        (vg.Balls(), grid(5, 2)),
        (vg.Polynomials(2), grid(5, 2)),
    ],
)
def test_intervals_cover_the_count(family, X):
    truth = math.log2(vg.count(family, X))
    estimates = [vg.estimate_count(family, X, samples=200, rng=seed) for seed in range(100)]
    assert sum(e.low <= truth <= e.high for e in estimates) >= 92
    assert all(e.reliable and e.high - e.low < 0.6 and truth <= e.upper for e in estimates)


def test_the_estimate_is_unbiased_on_awkward_sets():
    for seed in seeds(40):
        X = awkward(seed, most_points=14, most_dim=5)
        estimate = vg.estimate_count(PLANES, X, samples=5000, confidence=1 - 1e-7, rng=seed)
        assert estimate.low <= math.log2(vg.count(PLANES, X)) <= estimate.high, seed
        assert estimate.high - estimate.low < 0.15


def test_general_position_has_no_variance():
    X = np.random.default_rng(0).normal(size=(300, 20))
    estimate = vg.estimate_count(PLANES, X, samples=30, rng=0)
    assert estimate.log2 == pytest.approx(math.log2(PLANES.growth(20)(300)), abs=1e-9)
    assert estimate.low < estimate.log2 <= estimate.high <= estimate.upper


def test_multiples_of_the_prime():
    X = grid(3, 3).astype(object)
    X[::2, 0] += nth_prime(62, 0) * nth_prime(62, 1)
    estimate = vg.estimate_count(PLANES, X, confidence=0.9999, rng=0)
    assert estimate.low <= math.log2(vg.count(PLANES, X)) <= estimate.high


def test_the_cube_in_eight_dimensions_by_default():
    estimate = vg.estimate_count(PLANES, grid(2, 8), rng=0)
    assert estimate.low <= math.log2(17561539552946) <= estimate.high < estimate.low + 0.1


def test_row_order_does_not_matter_on_sparse_columns():
    X = load_digits().data[:250, :32]
    first = vg.estimate_count(PLANES, X, samples=300, rng=0)
    second = vg.estimate_count(PLANES, np.random.default_rng(0).permutation(X), samples=300, rng=1)
    assert max(first.low, second.low) <= min(first.high, second.high)
    assert min(first.effective_samples, second.effective_samples) > 100


def test_the_seed_decides_and_the_workers_do_not():
    results = [
        vg.estimate_count(PLANES, grid(2, 6), samples=3000, rng=5, workers=n) for n in (1, 3)
    ]
    assert results[0].to_dict() == results[1].to_dict()
    assert json.loads(json.dumps(results[0].to_dict()))["samples"] == 3000


def test_too_few_samples_warn_and_widen():
    with pytest.warns(UserWarning, match="too few or too uneven"):
        estimate = vg.estimate_count(PLANES, grid(2, 6), samples=3, rng=0)
    assert not estimate.reliable
    assert estimate.high == estimate.upper
    assert estimate.low == pytest.approx(estimate.log2 + math.log2(0.025))


def test_one_heavy_weight_is_unreliable():
    assert not summarise(np.array([40.0] + [20.0] * 999), 50, 0.95).reliable


def test_a_family_without_an_estimator_is_counted():
    estimate = vg.estimate_count(vg.Thresholds(), range(7))
    assert (estimate.exact, estimate.low, estimate.log2, estimate.high) == (True, 3, 3, 3)


@pytest.mark.parametrize("option", [{"samples": 0}, {"confidence": 1}, {"rng": "seed"}])
def test_bad_options(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        vg.estimate_count(PLANES, grid(2, 3), **option)
