"""Where the true risk is known, each bound fails no more often than η."""

from functools import cache

import numpy as np
import pytest
from scipy import stats

import vcgrowth as vg
from tests.support.samples import seeds
from vcgrowth import bounds

SIZE, ETA, NOISE = 200, 0.2, 0.1
FAMILIES = {"thresholds": vg.Thresholds(), "intervals": vg.Intervals()}
LOW, HIGH = 0.3, 0.7


@cache
def worst_risks(name):
    """Per sample and number of errors, the largest true risk of a rule with so many errors.

    x is uniform on [0, 1], and the label is 1 on [LOW, HIGH], flipped with probability NOISE. A
    rule's risk is piecewise linear in its ends, so its extremes lie at points and at the kinks.
    """
    worst = []
    for seed in seeds(60):
        rng = np.random.default_rng(seed)
        x = np.sort(rng.random(SIZE))
        y = ((x > LOW) & (x < HIGH)) ^ (rng.random(SIZE) < NOISE)
        ends = np.sort(np.r_[0, 1, LOW, HIGH, x, np.nextafter(x, 1)])
        # What is added by labelling everything left of an end as 1.
        errors = np.r_[0, np.cumsum(1 - 2 * y)][np.searchsorted(x, ends)]
        risk = (1 - 2 * NOISE) * (ends - 2 * (np.clip(ends, LOW, HIGH) - LOW))
        left, right = np.triu_indices(len(ends))
        if name == "thresholds":
            left, right = np.arange(len(ends)), -1
        row = np.zeros(SIZE + 1)
        all_zero = NOISE + (1 - 2 * NOISE) * (HIGH - LOW)
        made = y.sum() + errors[right] - errors[left]
        np.maximum.at(row, made, all_zero + risk[right] - risk[left])
        worst.append(row)
    return np.array(worst)


def failure_rate(name, risk):
    promised = np.array([risk(errors) for errors in range(SIZE + 1)])
    assert promised.min() < 0.75
    return (worst_risks(name) > promised).any(axis=1).mean()


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("method", [each for each in bounds.METHODS[2:] if each != "binomial"])
def test_growth_function_bounds(name, method):
    sample = {"size": SIZE, "eta": ETA, "growth": FAMILIES[name].growth(1)}
    if method == "hypergeometric":
        sample["ghost"] = bounds.risk(errors=0, **sample).ghost
    if method == "vc-1971":
        # On so few examples it is nearly vacuous; a smaller ε fails at least as often.
        epsilon = bounds.epsilon(method, **sample) / 2
        assert failure_rate(name, lambda errors: errors / SIZE + epsilon) <= ETA
    else:
        assert failure_rate(name, lambda k: bounds.risk(method, errors=k, **sample)) <= ETA


@pytest.mark.parametrize("name", FAMILIES)
def test_measured_bounds(name):
    family, X = FAMILIES[name], range(SIZE)
    curve = vg.entropy(family, stats.uniform(), [2 * SIZE], samples=20, rng=0)
    # Δ and the complexity are the same on every sample of distinct points on a line.
    for perfect in (
        bounds.risk_from_count(vg.count(family, X), errors=0, size=SIZE, eta=ETA),
        bounds.risk_from_rademacher(family, X, errors=0, eta=ETA, rng=0),
        bounds.risk_from_entropy(curve, errors=0, size=SIZE, eta=ETA),
    ):
        assert failure_rate(name, lambda errors, base=perfect: base + errors / SIZE) <= ETA


def test_the_simulation_catches_a_bound_that_ignores_the_family():
    def single_rule(errors):
        return stats.beta.ppf(1 - ETA, errors + 1, SIZE - errors) if errors < SIZE else 1

    assert failure_rate("intervals", single_rule) > 2 * ETA


@pytest.mark.parametrize("method", ["hoeffding", "bernstein", "binomial", "hypergeometric"])
@pytest.mark.parametrize("rules", [1, 50])
def test_exact_failure_probability_of_a_few_rules(method, rules):
    size = 40
    sample = {"size": size, "eta": ETA, "growth": rules}
    promised = np.array([bounds.risk(method, errors=k, **sample) for k in range(size + 1)])
    # The chance to fail peaks where the true risk is just above a promise.
    for risk in np.nextafter(promised[promised < 1], 1):
        chance = stats.binom.pmf(np.flatnonzero(promised < risk), size, risk).sum()
        assert 0 < rules * chance <= ETA * (1 + 1e-12)


@pytest.mark.parametrize("noise", [0, 0.3])
def test_bounds_for_all_rules_on_few_values(noise):
    """Six values, some of them rare, so that the count changes from sample to sample."""
    family, values = vg.Intervals(2), np.arange(6)
    chances, truth = np.array([0.5, 0.3, 0.1, 0.09, 0.005, 0.005]), values % 2 == 1
    rules = vg.dichotomies(family, values)
    risks = noise + (1 - 2 * noise) * (rules != truth) @ chances
    sample, excesses = {"errors": 0, "size": SIZE, "eta": ETA}, []
    short = bounds.risk("vc-short", growth=family.growth(1), **sample)
    for seed in seeds(40):
        rng = np.random.default_rng(seed)
        x = rng.choice(values, SIZE, p=chances)
        worst = (risks - (rules[:, x] != truth[x] ^ (rng.random(SIZE) < noise)).mean(axis=1)).max()
        by_count = bounds.risk_from_count(vg.count(family, x), **sample)
        by_signs = bounds.risk_from_rademacher(family, x, errors=0, eta=ETA, rng=rng, workers=1)
        assert max(short, by_count, by_signs) < 0.5
        excesses.append([worst > bound for bound in (short, by_count, by_signs)])
    assert (np.mean(excesses, axis=0) <= ETA).all()
