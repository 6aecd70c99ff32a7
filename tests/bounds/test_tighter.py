"""The binomial and support bounds, the Rademacher form, and the steps that prove "vapnik"."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import special, stats

import vcgrowth as vg
from tests.support.oracles import support as oracle
from tests.support.samples import seeds
from vcgrowth import bounds
from vcgrowth.bounds._observed import risk_from_signs


@pytest.mark.parametrize(("errors", "size", "risk"), [(0, 100, 0.029513), (1000, 10000, 0.105071)])
def test_binomial_values(errors, size, risk):
    found = bounds.risk("binomial", errors=errors, size=size, eta=0.05)
    assert found == pytest.approx(risk, abs=5e-7)


def test_the_binomial_bound_is_just_above_the_exact_root():
    for seed in seeds(40):
        rng = np.random.default_rng(seed)
        size, rules = int(rng.integers(1, 120)), int(rng.choice([1, 1, 7, 10**6]))
        errors, eta = int(rng.integers(size)), float(rng.choice([1e-9, 0.05, 0.5, 0.7, 0.999]))
        found = bounds.risk("binomial", errors=errors, size=size, eta=eta, growth=rules)
        tails = [oracle.binomial_tail(errors, size, found * each) for each in (1, 1 - 1e-10)]
        assert tails[0] <= Fraction(eta) / rules < tails[1]
    assert bounds.risk("binomial", errors=5, size=5, eta=0.5).vacuous


@pytest.mark.parametrize(("errors", "size"), [(0, 10**30), (3, 10**18), (10**8, 10**9)])
def test_the_binomial_bound_on_huge_samples(errors, size):
    found = bounds.risk("binomial", errors=errors, size=size, eta=0.01)
    assert found == pytest.approx(
        stats.beta.isf(0.01, errors + 1.0, float(size - errors)), rel=1e-6, abs=0
    )


def test_the_binomial_bound_needs_a_number_of_rules():
    with pytest.raises(ValueError, match="finite number"):
        bounds.risk("binomial", errors=0, size=9, eta=0.1, growth=bounds.sauer(1))
    assert bounds.sample_size("binomial", epsilon=0.05, eta=0.05, error_rate=0) == 59


@pytest.mark.parametrize(
    ("support", "errors", "size", "risk"),
    [
        (3, 0, 100, 0.10766),
        (5, 1, 100, 0.18056),
        (11, 0, 178, 0.13572),
        (31, 0, 569, 0.09283),
        (3, 55, 569, 0.18205),
        (3, 1000, 10000, 0.12169),
    ],
)
def test_support_values(support, errors, size, risk):
    found = bounds.risk_from_support(support, errors=errors, size=size, eta=0.05)
    assert found == pytest.approx(risk, abs=5e-6)


def test_the_support_bound_is_just_above_the_last_risk_that_is_not_refuted():
    for seed in seeds(30):
        rng = np.random.default_rng(seed)
        size, eta = int(rng.integers(2, 60)), float(rng.choice([1e-9, 0.05, 0.999]))
        support = int(rng.integers(1, size))
        errors = int(rng.integers(size - support))
        found = bounds.risk_from_support(support, errors=errors, size=size, eta=eta)
        assert not oracle.refutes(found * (1 - 1e-10), support, errors, size, eta)
        for risk in np.linspace(found, 1, 5):
            assert oracle.refutes(risk, support, errors, size, eta)


def test_the_support_bound_at_its_limits():
    assert bounds.risk_from_support(4, errors=6, size=10, eta=0.5).vacuous
    assert 1e-29 < bounds.risk_from_support(3, errors=0, size=10**30, eta=0.05) < 2e-29
    for support, errors in [(0, 0), (11, 0), (4, 7), (1.5, 0), (1, -1)]:
        with pytest.raises(ValueError, match="must"):
            bounds.risk_from_support(support, errors=errors, size=10, eta=0.05)


def test_the_rademacher_value():
    assert risk_from_signs(27000, 100, 0, 10**4, 0.05) == pytest.approx(0.049158, abs=5e-7)


def test_the_count_bound_is_rounded_up_and_below_the_form_with_a_factor_3():
    for size, count, eta in itertools.product((9, 150, 10**6), (1, 50, 10**9), (1e-9, 0.05, 0.99)):
        found = bounds.risk_from_count(count, errors=0, size=size, eta=eta)
        agreement = oracle.mp.sqrt(2 * size * oracle.mp.log(count))
        assert (
            math.nextafter(found, 0)
            < min(oracle.rademacher_excess(agreement, size, eta), 1)
            <= found
        )
        assert found <= agreement / size + 3 * math.sqrt(math.log(2 / eta) / (2 * size))


@pytest.mark.parametrize("family", [vg.Intervals(), vg.Hyperplanes()], ids=repr)
def test_the_rademacher_complexity_is_self_bounding(family):
    def total(X):
        signs = np.array(list(itertools.product([-1, 1], repeat=len(X))))
        return (signs @ (2 * vg.dichotomies(family, X) - 1).T).max(axis=1).mean()

    for seed in seeds(5):
        X = np.random.default_rng(seed).integers(4, size=(7, 1 + (family == vg.Hyperplanes())))
        falls = total(X) - np.array([total(np.delete(X, i, axis=0)) for i in range(len(X))])
        assert 0 <= falls.min() <= falls.max() <= 1
        assert falls.sum() <= total(X)


def largest_ratio(size):
    """Of P(D ≥ j) to exp(−j²/l), over all numbers of errors and all j ≥ 1."""
    inside = np.arange(size + 1)
    ways = special.comb(size, inside)
    # With a errors in one half and b in the other, D = a − b.
    table = np.zeros((2 * size + 1, size + 1))
    table[inside[:, None] + inside, inside[:, None]] = ways[:, None] * ways
    tails = np.cumsum(table[:, ::-1], axis=1)[:, ::-1] / table.sum(axis=1, keepdims=True)
    j = 2 * inside - np.arange(2 * size + 1)[:, None]
    possible = (j >= 1) & (j <= size)
    return (tails[possible] * np.exp(j[possible] ** 2 / size)).max()


def test_the_lemma_of_vapnik_on_every_small_case():
    assert max(map(largest_ratio, range(4, 201))) < 0.78
    assert all(bounds.epsilon("vapnik", size=l, eta=0.999, growth=1).vacuous for l in (1, 2, 3))


@pytest.mark.parametrize("size", [201, 1000, 10**6])
def test_the_lemma_of_vapnik_on_large_samples(size):
    j, variance = np.arange(1.0, min(size, 10**4) + 1), size**2 / (2 * size - 1)
    moments = np.minimum(variance / (2 * j**2), (3 * variance**2 + 4 * variance) / (2 * j**4))
    reflection, far = np.cumsum(np.log((size - j + 1) / (size + j))), j**2 >= 3 * size + 4
    assert (reflection <= -(j**2) / size)[far].all()
    assert (np.minimum(moments, 0.5)[~far] <= 0.87 * np.exp(-(j[~far] ** 2) / size)).all()


def test_vc_short_is_never_below_vapnik():
    larger = set()
    for capacity, size, eta in itertools.product((0, 1, 5, 40), (1, 2, 9, 30, 10**6), (1e-9, 0.5)):
        sample = {"size": size, "eta": eta, "growth": bounds.sauer(capacity)}
        short, vapnik, closed = (
            bounds.epsilon(m, **sample) for m in ("vc-short", "vapnik", "vc-closed")
        )
        assert short == pytest.approx(max(vapnik, closed / 2))
        larger.add(vapnik > closed / 2)
    assert larger == {True, False}
