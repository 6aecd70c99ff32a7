"""The CPU time of weighted fits, `rademacher` and `deviation`, and what they find."""

import time
from functools import partial

import numpy as np
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression

import vcgrowth as vg


def timed(name, call, *fields):
    start = time.process_time()
    result = call()
    found = (f"{key} {np.round(np.array(getattr(result, key), float), 4)}" for key in fields)
    print(f"{name}: {time.process_time() - start:.2f} s;", *found, flush=True)


def weighted_fits(rng):
    for family, size, dim in (
        (vg.Intervals(3), 10**5, 1),
        (vg.Stumps(), 10**4, 20),
        (vg.Boxes(), 300, 3),
        (vg.Hyperplanes(), 300, 3),
        (vg.Trees(2), 1000, 5),
        (vg.ConvexSets(), 100, 2),
    ):
        X = rng.normal(size=(size, dim))
        y = X.sum(axis=1) + rng.normal(size=size) > 0
        by_class = np.where(y, 1 / y.sum(), 1 / (~y).sum())
        for kind, weights in (("no", None), ("class", by_class), ("random", rng.random(size))):
            call = partial(vg.best_fit, family, X, y, weights=weights)
            timed(f"{family}, {size} × {dim}, {kind} weights", call, "cost", "exact")


def curves(rng):
    X = rng.normal(size=(2000, 50))
    for family in (vg.Hyperplanes(), LogisticRegression(), vg.Stumps()):
        call = partial(vg.rademacher, family, X, 2000, rng=0)
        timed(f"rademacher, {family}, 2000 × 50", call, "mean", "low", "high", "optimal")
    iris, species = load_iris(return_X_y=True)
    for name, family, table in (
        ("coins", vg.Intervals(), (range(10**5), rng.random(10**5) < 0.5)),
        ("iris", vg.Hyperplanes(), (iris, species == 1)),
        ("breast cancer", vg.Stumps(), load_breast_cancer(return_X_y=True)),
    ):
        call = partial(vg.deviation, family, *table, [100, 1000, 10000], rng=0)
        timed(f"deviation, {family}, {name}", call, "quantile", "optimal")


if __name__ == "__main__":
    weighted_fits(np.random.default_rng(0))
    curves(np.random.default_rng(0))
