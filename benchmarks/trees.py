"""Decision trees: counts, estimates, and fits beside ConTree (`pip install pycontree`).

Times are CPU seconds. The fits run on one thread, and the others on all cores.
"""

import time
from functools import partial

import numpy as np
from scipy.stats import rankdata
from sklearn import datasets

import vcgrowth as vg

try:
    from pycontree import ConTree
except ImportError:
    ConTree = None

IRIS, WINE, CANCER = datasets.load_iris(), datasets.load_wine(), datasets.load_breast_cancer()


def timed(job):
    start = time.process_time()
    result = job()
    return result, time.process_time() - start


def fits():
    rng, digits = np.random.default_rng(0), datasets.load_digits()
    yield "iris, versicolor", IRIS.data, IRIS.target == 1, (2, 3)
    yield "wine, class 1", WINE.data, WINE.target == 1, (2, 3)
    yield "wine, random labels", WINE.data, rng.random(len(WINE.data)) < 0.5, (2, 3)
    yield "breast cancer", CANCER.data, CANCER.target == 1, (2, 3)
    yield "digits, odd", digits.data, digits.target % 2 == 1, (2, 3)
    normal = rng.normal(size=(5000, 5))
    yield "5,000 × 5, noisy plane", normal, normal.sum(axis=1) > rng.normal(size=5000), (2, 3)


def peer_errors(X, y, depth):
    """It gets ranks, so that its rounding can merge no values."""
    ranks = rankdata(X, "dense", axis=0)
    return int((ConTree(max_depth=depth).fit(ranks, y.astype(int)).predict(ranks) != y).sum())


def main():
    print(f"{'Best tree':24} {'Depth':>5} {'Errors':>6} {'vcgrowth':>9} {'ConTree':>9}")
    for name, X, y, depths in fits():
        for depth in depths:
            fit, ours = timed(partial(vg.best_fit, vg.Trees(depth), X, y, workers=1))
            assert fit.exact
            theirs = "skipped"
            if ConTree is not None:
                errors, seconds = timed(partial(peer_errors, X, y, depth))
                assert errors == fit.errors, f"{name}: ConTree makes {errors}, not {fit.errors}"
                theirs = f"{seconds:.3f}"
            print(f"{name:24} {depth:5} {fit.errors:6} {ours:9.3f} {theirs:>9}", flush=True)
    print()
    for name, table, depth in (("breast cancer", CANCER, 2), ("iris", IRIS, 3)):
        found, seconds = timed(partial(vg.estimate_count, vg.Trees(depth), table.data, rng=0))
        bits = f"{found.low:.3f} to {found.high:.3f} bits"
        print(f"Estimate depth {depth} on {name}: {bits} in {seconds:.2f} s", flush=True)
    for name, table in (("iris", IRIS), ("wine", WINE)):
        count, seconds = timed(partial(vg.count, vg.Trees(2), table.data))
        print(f"Count depth 2 on {name}: {count} in {seconds:.2f} s", flush=True)


if __name__ == "__main__":
    main()
