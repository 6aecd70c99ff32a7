import itertools

import numpy as np
import pytest

import vcgrowth as vg
from tests.support.oracles import families as oracles
from tests.support.samples import iris, seeds
from vcgrowth._algorithms.orders.sorting import sort_columns
from vcgrowth._kernels.control import StopFlag
from vcgrowth._kernels.orders.stumps import fresh_cuts
from vcgrowth._work import Work

STUMPS = vg.Stumps()


def test_iris():
    assert vg.count(STUMPS, iris()) == 238


@pytest.mark.parametrize("hash_mask", [0, 1, 2**64 - 1])
def test_near_copies_of_a_column_count_exactly_whatever_the_hash(hash_mask):
    for seed in seeds(30):
        rng = np.random.default_rng(seed)
        size = rng.integers(1, 40)
        X = rng.integers(60, size=(size, 1)) + rng.integers(4, size=(size, 6))
        X *= [1, -1, 1, 1, -1, 1]
        cuts = fresh_cuts(*sort_columns(X, Work()).batched(), StopFlag(), hash_mask)
        assert 2 + 2 * cuts.sum() == len(oracles.stumps(X.tolist()))


def test_a_table_sorted_on_threads():
    x = np.random.default_rng(0).permutation(20_000)
    X = x[:, None] * np.resize([1, -1], 30)
    assert vg.count(STUMPS, X, workers=2) == 40_000
    X[:, 29] = x % 7
    fit = vg.best_fit(STUMPS, X, x % 7 < 3, workers=2)
    assert (fit.errors, fit.rule.column, fit.rule.above) == (0, 29, False)
    assert not vg.best_fit(STUMPS, X, x % 7 < 3, budget=1).exact


def best_found(size, dim):
    """Add the order with the most new sets, one column at a time, in several attempts."""
    orders = np.array(list(itertools.permutations(range(size))))
    prefixes = np.cumsum(1 << orders, axis=1)
    sets = np.hstack([prefixes, 2**size - 1 - prefixes])
    rng = np.random.default_rng(0)
    for _ in range(200):
        seen, chosen = np.zeros(2**size, dtype=bool), []
        for _ in range(dim):
            chosen.append(np.argmin(seen[sets].sum(axis=1) + rng.random(len(sets))))
            seen[sets[chosen[-1]]] = True
        yield vg.count(STUMPS, orders[chosen].argsort(axis=1).T)


@pytest.mark.parametrize("dim", [1, 2, 3, 4, 5, 9, 10])
def test_the_capacity_is_attained_and_not_passed(dim):
    capacity = STUMPS.capacity(dim)
    assert 2**capacity in best_found(capacity, dim)
    assert STUMPS.growth(dim)(capacity + 1) < 2 ** (capacity + 1)


@pytest.mark.parametrize("dim", [1, 2, 3, 4])
def test_an_exact_growth_function_is_attained(dim):
    growth = STUMPS.growth(dim)
    assert growth.exact and growth(0) == 1 and growth(10**24) > 10**24
    for size in range(1, 2 * dim):
        assert growth(size) in best_found(size, dim)
    for size in range(2 * dim, 30):
        # Zigzags round a circle: every cut takes an arc, and no two take the same.
        steps = np.arange(size)
        zigzag = np.where(steps % 2, (steps + 1) // 2, -steps // 2)
        X = ((zigzag[:, None] + np.arange(dim)) % size).argsort(axis=0)
        assert vg.count(STUMPS, X) == growth(size)


@pytest.mark.parametrize("values", [3, 10**6])
def test_columns_too_long_to_sort_in_one_step(values):
    x = np.random.default_rng(0).integers(values, size=1_100_000)
    assert vg.count(STUMPS, np.column_stack([x, -x])) == 2 * np.count_nonzero(np.bincount(x))
    assert vg.separate(vg.Thresholds(), x, x > values // 2).verify()
