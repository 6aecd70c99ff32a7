"""Bounds from an observed count, the Rademacher complexity and the entropy."""

import dataclasses
import itertools
import math

import numpy as np
import pytest
from scipy import stats

import vcgrowth as vg
from tests.support.oracles.support import rademacher_excess
from tests.support.samples import seeds
from vcgrowth import bounds
from vcgrowth._points.labels import pack
from vcgrowth.bounds._rademacher import best_agreements


def test_the_count_bound():
    expected = 0.02 + float(rademacher_excess(math.sqrt(2e5 * 400 * math.log(10)), 10**5, 0.05))
    found = bounds.risk_from_count(10**400, errors=2000, size=10**5, eta=0.05)
    assert found == pytest.approx(expected, rel=1e-14)
    assert bounds.risk_from_count(np.int64(2**20), errors=0, size=20, eta=0.05).vacuous


@pytest.mark.parametrize("count", [vg.LowerBound(9), 2**80.3, 99.5, 0, None])
def test_only_a_proved_count_is_taken(count):
    with pytest.raises(ValueError, match="count must"):
        bounds.risk_from_count(count, errors=0, size=1000, eta=0.05)


def test_best_agreements_equal_a_plain_product():
    for seed in seeds(40):
        rng = np.random.default_rng(seed)
        size, rows = int(rng.integers(1, 80)), int(rng.integers(1, 500))
        flips = rng.random((rows, size)) < rng.choice([0.001, 0.02, 0.5])
        labellings = np.logical_xor.accumulate(flips) ^ (rng.random(size) < 0.5)
        signs = rng.choice(np.float32([-1, 1]), (size, int(rng.integers(1, 9))))
        chunks = np.split(pack(labellings), np.sort(rng.integers(0, rows + 1, 3)))
        expected = ((2 * labellings - 1) @ signs).max(axis=0)
        assert best_agreements(chunks, signs).tolist() == expected.tolist()


def test_all_sign_vectors_give_the_exact_complexity():
    X, eta = [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1], 0.99
    rules = 2 * vg.dichotomies(vg.Thresholds(), X) - 1
    signs = np.array(list(itertools.product([-1, 1], repeat=len(X))))
    complexity = (signs @ rules.T).max(axis=1).mean() / len(X)
    expected = float(rademacher_excess(complexity * len(X), len(X), eta))
    found = bounds.risk_from_rademacher(vg.Thresholds(), X, errors=0, eta=eta, samples=2 ** len(X))
    assert found == pytest.approx(expected)
    assert not found.vacuous


def test_sampled_signs_stay_above_the_true_complexity_and_below_the_count():
    size, eta = 400, 0.1
    # With every point the same, the complexity is E|Σσ| / l.
    complexity = math.comb(size, size // 2) / 2**size
    exact = rademacher_excess(complexity * size, size, eta)
    for seed, samples in itertools.product(seeds(20), (1, 100)):
        options = {"errors": 0, "eta": eta, "rng": seed, "samples": samples}
        assert bounds.risk_from_rademacher(vg.Thresholds(), np.zeros(size), **options) > exact
    first, second = (
        bounds.risk_from_rademacher(vg.Intervals(), range(size), **options, workers=workers)
        for workers in (1, 2)
    )
    count = vg.count(vg.Intervals(), range(size))
    assert first == second < bounds.risk_from_count(count, errors=0, size=size, eta=eta)


def test_a_family_that_may_overlook_labellings_has_no_rademacher_bound():
    class Forgetful(vg.Family):
        exact = False

        def labellings(self, X):
            return [[0] * len(X)]

    with pytest.raises(ValueError, match="overlook"):
        bounds.risk_from_rademacher(Forgetful(), range(50), errors=0, eta=0.1)


def test_the_self_bounding_inequality_on_every_sample_of_a_small_space():
    space, weights = np.array([[0, 0], [0, 1], [1, 0], [1, 1], [2, 2]]), [0.6, 0.2, 0.1, 0.05, 0.05]
    counts = {}
    previous = math.inf
    for size in range(1, 6):
        samples = list(itertools.product(range(len(space)), repeat=size))
        for rows in map(frozenset, samples):
            if rows not in counts:
                counts[rows] = vg.count(vg.Hyperplanes(), space[list(rows)])
        bits = np.log2([counts[frozenset(rows)] for rows in samples])
        chance = np.take(weights, samples).prod(axis=1)
        entropy = chance @ bits
        for rate in (-3, -0.5, math.log(2), 2):
            assert math.log(chance @ np.exp(rate * bits)) <= math.expm1(rate) * entropy
        assert entropy / size <= previous
        previous = entropy / size


def entropy_risk(curve, size=1000, **options):
    return bounds.risk_from_entropy(curve, errors=10, size=size, eta=0.1, **options)


def expected_entropy_risk(mean, draws, stretch, size=1000):
    margin = math.log(100) / draws
    limit = mean + margin + math.sqrt(margin**2 + 2 * margin * mean)
    assert math.exp(-draws * (limit - mean) ** 2 / (2 * limit)) == pytest.approx(0.01)
    return 11 / size + math.sqrt((stretch * limit + math.log(4 / 0.09)) / size)


def test_the_entropy_bound_uses_the_nearest_size_that_covers_2l():
    curve = vg.entropy(vg.Thresholds(), stats.poisson(2), [3000, 50, 2000], samples=40, rng=0)
    found = entropy_risk(curve)
    assert found.guaranteed
    assert found == pytest.approx(expected_entropy_risk(curve.mean[2], 40, 1))
    assert found < bounds.risk("vapnik", errors=10, size=1000, eta=0.1, growth=lambda l: l + 1)
    stretched = expected_entropy_risk(curve.mean[0], 40, 3, size=4500)
    assert entropy_risk(curve, size=4500) == pytest.approx(stretched)


def test_subsets_of_one_data_set_count_as_one_draw():
    curve = vg.entropy(vg.Thresholds(), np.arange(1000), [500], samples=40, rng=0)
    assert entropy_risk(curve) == pytest.approx(expected_entropy_risk(math.log2(501), 1, 4))


def test_an_unproved_entropy_gives_a_marked_estimate():
    curve = vg.entropy(vg.Thresholds(), lambda rng, l: rng.random(l), [2000], samples=5, rng=0)
    assert entropy_risk(curve, independent=True).guaranteed
    for change, independent in [({}, False), ({"exact": False}, True), ({"estimated": [1]}, True)]:
        with pytest.warns(bounds.PlugInWarning):
            found = entropy_risk(dataclasses.replace(curve, **change), independent=independent)
        assert not found.guaranteed
    with pytest.raises(ValueError, match="curve must"):
        entropy_risk(11.5)
