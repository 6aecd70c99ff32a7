"""Proved separation against a bare linprog, and the LP count against a HiGHS search."""

from functools import partial

import numpy as np
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_iris

import vcgrowth as vg
from benchmarks import highs_search
from benchmarks.timing import best_seconds

FAMILY = vg.Hyperplanes()


def bare_linprog(X, y):
    rows = np.column_stack([np.ones(len(X)), X]) * np.where(y, -1, 1)[:, None]
    return linprog(np.zeros(rows.shape[1]), rows, -np.ones(len(X)), bounds=(None, None))


def separate(name, X, y):
    found = []
    ours, theirs = best_seconds(
        lambda: found.append(vg.separate(FAMILY, X, y)), partial(bare_linprog, X, y), rounds=1
    )
    assert found[0].verify()
    answer = "separable" if found[0] else "not separable"
    print(f"{name}, {answer}: {ours:.3f} s, {ours / theirs:.2f} of linprog's {theirs:.3f} s")


def kind(name, X, y):
    def decide():
        found = vg.separate(FAMILY, X, y)
        kinds.append(found.kind)
        assert found.verify()

    kinds = []
    (seconds,) = best_seconds(decide, rounds=1)
    print(f"{name}, {kinds[0]}, with the recheck: {seconds:.2f} s")


def kinds_of_separation(rng):
    levels = rng.choice(5, (3, 20_000), p=[0.5, 0.3, 0.15, 0.049, 0.001])
    numbers = rng.normal(size=(20_000, 15))
    y = numbers[:, :3].sum(axis=1) > rng.logistic(size=20_000)
    for name, part in (("long floats", numbers), ("decimals", numbers.round(2))):
        X = np.column_stack([part, *np.eye(5)[levels]])
        for labels in (y, (y | (levels[0] == 4)) & (levels[1] != 3)):
            kind(f"20,000 × 30, {name} and dummies", X, labels)
    kind("8 × 850,000", rng.normal(size=(8, 850_000)), np.arange(8) % 2)


def count_by_lp(X):
    counts = set()
    count = partial(vg.count, FAMILY, X, method="lp", workers=1)
    (ours,) = best_seconds(lambda: counts.add(count()))
    (theirs,) = best_seconds(lambda: counts.add(highs_search.count(X)), rounds=1)
    assert len(counts) == 1
    print(f"lp, 30 rows of iris: {ours:.3f} s, {theirs / ours:.0f} times as fast as HiGHS")


def alone(name, job):
    print(f"{name}: {best_seconds(job, rounds=1)[0]:.2f} s")


def main():
    rng = np.random.default_rng(0)
    vg.separate(FAMILY, [0, 1], [0, 1])  # Imports are not timed.
    separate("breast cancer", *load_breast_cancer(return_X_y=True))
    X = rng.normal(size=(100_000, 20))
    y = X @ rng.normal(size=20) > 0.1
    separate("100,000 × 20", X, y)
    separate("100,000 × 20, ten labels flipped", X, y ^ (np.arange(len(X)) < 10))
    separate("100,000 × 20, random labels", X, rng.random(len(X)) < 0.5)
    kinds_of_separation(rng)
    count_by_lp(load_iris().data[:30])
    exhaustive = partial(vg.count, FAMILY, method="exhaustive", workers=1)
    alone("exhaustive, 24 rows of iris", partial(exhaustive, load_iris().data[:24]))
    alone("exhaustive, 24 × 11 floats", partial(exhaustive, X[:24, :11]))
    for size in (500, 700):
        points = rng.normal(size=(size, 600))
        alone(f"shatters, {size} points in R^600", partial(vg.shatters, FAMILY, points))


if __name__ == "__main__":
    main()
