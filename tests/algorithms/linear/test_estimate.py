"""The bound from prefix ranks, and the paths that stay below it."""

import functools
import itertools
import math

import numpy as np
from sklearn.datasets import load_digits

import vcgrowth as vg
from tests.support.samples import lumpy, seeds
from vcgrowth._algorithms.linear.count import prefix_ranks as module
from vcgrowth._algorithms.linear.count.prefix_ranks import PrefixRanks, prefix_ranks
from vcgrowth._algorithms.linear.matroid import distinct_lines
from vcgrowth._exact.flint_matrices import to_flint
from vcgrowth._exact.primes import nth_prime
from vcgrowth._families.protocol.family import trace_for
from vcgrowth._work import Work


def freest(ranks):
    @functools.cache
    def f(i, c):
        return 1 if i == 0 else 0 if c == 0 else f(i - 1, c) + f(i - 1, min(ranks[i - 1], c) - 1)

    return f(len(ranks), max(ranks, default=0))


def test_the_bound_follows_its_recurrence():
    for rises in itertools.product([0, 1], repeat=7):
        ranks = np.cumsum([1, *rises])
        found = PrefixRanks(np.arange(8), ranks)
        for size in range(10):
            assert found.bound(size) == freest(ranks[max(8 - size, 0) :].tolist()), (ranks, size)


def test_the_ranks_are_never_below_the_exact_ones(monkeypatch):
    for seed in seeds(30):
        vectors = np.insert(lumpy(seed).astype(object), 0, 1, axis=1)
        # A dependence that holds only modulo the first prime.
        vectors[seed % 9, -1] += nth_prime(62, 0) * (seed % 2)
        vectors = distinct_lines(vectors)
        monkeypatch.setattr(module, "_RANK_EFFORT", 10**9 if seed % 3 else 0)
        order, ranks = prefix_ranks(vectors, Work())
        assert sorted(order) == list(range(len(vectors)))
        assert all(to_flint(vectors[order[: i + 1]]).rank() <= rank for i, rank in enumerate(ranks))


def test_no_path_and_no_subset_passes_its_bound():
    for seed in seeds(20):
        rng, trace = np.random.default_rng(seed), trace_for(vg.Hyperplanes(), lumpy(seed), "auto")
        estimates = trace.sample_counts(500, seed, Work())
        assert (estimates.bits <= estimates.most + 1e-9).all()
        assert trace.count(Work()) <= trace.count_bound(Work())
        for size in (5, 12, 25):
            subset = trace.take(rng.permutation(len(trace))[:size])
            assert subset.count(Work()) <= trace.upper_bound(Work())(size)


def test_the_bound_on_digits_is_twenty_bits_below_covers():
    trace = trace_for(vg.Hyperplanes(), load_digits().data, "auto")
    assert 357.4 < math.log2(trace.count_bound(Work())) < 361.5
