"""What may be passed as `growth`."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import vcgrowth as vg
from tests.support.oracles import bounds as oracle
from vcgrowth import bounds


def vapnik(growth, size=10**4):
    return bounds.epsilon("vapnik", size=size, eta=0.05, growth=growth)


def test_sauer_and_its_majorant():
    for capacity in range(15):
        for size in range(40):
            total = sum(math.comb(size, i) for i in range(capacity + 1))
            assert bounds.sauer(capacity)(size) == total
            majorant = Fraction(3 * size**capacity, 2 * math.factorial(capacity))
            expected = math.ceil(majorant) if size > capacity + 1 else total
            assert total <= bounds.sauer_majorant(capacity)(size) == expected


def test_cover():
    assert [bounds.cover(2)(size) for size in range(6)] == [1, 2, 4, 8, 14, 22]
    assert bounds.cover(4)(149) == 39462056
    assert bounds.cover(5, through_origin=True)(10) == 2**9


@pytest.mark.parametrize("make", [bounds.sauer, bounds.cover, vg.Hyperplanes().growth])
@pytest.mark.parametrize("size", [302, 400, 10**4, 10**12])
def test_a_large_capacity_is_bounded_tightly_in_logarithms(make, size):
    true = oracle.epsilon("vapnik", size, 0.05, make(300))
    assert true <= vapnik(make(300), size) <= true * (1 + 1e-13)


def test_a_huge_capacity():
    size, d = 10**12, 10**5
    ln_last_term = oracle.mp.log(oracle.mp.binomial(size**2, d))
    true = oracle.epsilon("devroye", size, 1e-30, lambda _: oracle.mp.exp(ln_last_term))
    found = bounds.epsilon("devroye", size=size, eta=1e-30, growth=bounds.sauer(d))
    assert true <= found <= true * (1 + 1e-13)


@pytest.mark.parametrize("kind", [int, float, np.int64, np.float64, Fraction, Decimal])
@pytest.mark.parametrize("power", [1, 4])
def test_any_kind_of_number_may_be_returned(kind, power):
    assert vapnik(lambda l: kind(l**power)) == vapnik(lambda l: l**power)


@pytest.mark.parametrize("d", [30, 60, 200])
def test_a_formula_that_fails_below_the_capacity_gives_no_guarantee(d):
    for size in range(d // 6, d // 2, d // 30):
        sample = {"errors": 0, "size": size, "eta": 0.05, "growth": lambda l: (math.e * l / d) ** d}
        assert bounds.risk(**sample, ghost=size).vacuous
        assert bounds.risk(**sample).vacuous
        assert bounds.risk("vapnik", **sample).vacuous


def test_a_float_formula_does_not_overflow():
    sample = {"errors": 0, "size": 10**4, "eta": 0.05}
    loose = bounds.risk(**sample, growth=lambda l: (math.e * l / 200) ** 200)
    assert 1 < loose / bounds.risk(**sample, growth=bounds.sauer(200)) < 1.01
    with pytest.raises(vg.TooLargeError, match="overflows a float"):
        vapnik(lambda l: math.exp(200 * math.log(l)))


@pytest.mark.parametrize("growth", [lambda l: 2**l, vg.Family().growth(2)])
def test_a_family_that_shatters_everything_guarantees_nothing(growth):
    assert bounds.risk(errors=0, size=10**12, eta=0.05, growth=growth).vacuous
    assert bounds.epsilon("devroye", size=10**12, eta=0.05, growth=growth).vacuous
    with pytest.raises(vg.TooLargeError, match="no sample size"):
        bounds.sample_size("vapnik", epsilon=0.1, eta=0.05, growth=growth)


def test_a_sample_size_needs_the_formula_only_near_the_answer():
    def size(growth):
        return bounds.sample_size("devroye", epsilon=0.1, eta=0.05, growth=growth)

    assert 1 <= size(lambda l: (math.e * l / 1000) ** 1000) / size(bounds.sauer(1000)) < 1.001
    assert size(lambda l: np.exp(3 * np.log(100 * l))) == size(lambda l: (100 * l) ** 3)
    assert size(lambda l: range(2, 10**9)[l - 1]) == size(lambda l: l + 1)


def test_a_table_of_a_few_sizes_is_enough():
    assert vapnik({20000: 20001}.__getitem__) == vapnik(lambda l: l + 1)


@pytest.mark.parametrize("growth", [vg.LowerBound(50), lambda l: vg.LowerBound(50)])
def test_a_lower_bound_gives_a_marked_estimate(growth):
    with pytest.warns(bounds.PlugInWarning) as caught:
        found = vapnik(growth)
    assert caught[0].filename == __file__
    assert found == vapnik(50)
    assert not found.guaranteed
    assert "plug-in" in f"{found}"


def test_a_curve_that_meets_the_worst_case_is_a_guarantee():
    curve = vg.growth_function(vg.Thresholds(), stats.norm(), [10, 200], rng=0)
    assert vapnik(curve, 100).guaranteed
    assert vapnik(curve, 100) == vapnik(201, 100)
    assert bounds.sample_size("vc", epsilon=0.1, eta=0.05, growth=curve) == 5350


def test_a_curve_below_the_worst_case_is_an_estimate_even_if_exact_for_its_data():
    curve = vg.growth_function(vg.Thresholds(), np.arange(300) % 20, [10, 100, 200], rng=0)
    assert curve.exact.all()
    assert vapnik(curve, 5).guaranteed
    for size in (50, 75, 10**6):
        with pytest.warns(bounds.PlugInWarning):
            found = vapnik(curve, size)
        assert not found.guaranteed
        assert found == pytest.approx(vapnik(21, size))
    with pytest.warns(bounds.PlugInWarning):
        assert "plug-in" in repr(bounds.sample_size("vc", epsilon=0.1, eta=0.05, growth=curve))
