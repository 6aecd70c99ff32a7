"""Margins: the count, the widest plane, and decisions in many columns beside SciPy's nnls."""

from functools import partial

import numpy as np
from scipy.optimize import nnls

import vcgrowth as vg
from benchmarks.timing import best_seconds


def count(X, margin):
    job = partial(vg.count, vg.MarginHyperplanes(margin), X)
    one, two = best_seconds(partial(job, workers=1), partial(job, workers=2))
    total = job()
    each = f"{1e6 * one / total:.2f} µs each, {1e6 * two / total:.2f} on two workers"
    print(f"{len(X)} × {X.shape[1]}, margin {margin}: {total} dichotomies, {each}")


def bare_nnls(X, y):
    """Whether the origin is outside the convex hull of the signed rows, as far as floats tell."""
    rows = np.column_stack([X, np.ones(len(X))]) * np.where(y, 1, -1)[:, None]
    matrix = np.vstack([rows.T, np.ones(len(X))])
    return nnls(matrix, np.eye(len(matrix))[-1], maxiter=10**5)[1] > 1e-9


def decide(name, tables):
    def each(function):
        return lambda: [bool(function(X, y)) for X, y in tables]

    jobs = [each(bare_nnls), each(partial(vg.separate, vg.Hyperplanes()))]
    jobs.append(each(partial(vg.separate, vg.MarginHyperplanes(1e-6))))
    jobs.append(each(vg.MarginHyperplanes(1e-6).realises))
    assert jobs[0]() == jobs[1]()
    theirs, planes, margins, verdicts = best_seconds(*jobs, rounds=1)
    print(
        f"{name}: nnls takes {theirs / len(tables):.3f} s, separate {planes / theirs:.2f} times "
        f"that; with a margin {margins / theirs:.2f}, or {verdicts / theirs:.2f} for the verdict"
    )


def widest(name, X, y):
    found = []
    (seconds,) = best_seconds(lambda: found.append(vg.margin(X, y)), rounds=1)
    print(f"{name}: margin from {found[0].low} to {found[0].high} in {seconds:.1f} s")


def main():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 4))
    for margin in (1e-9, 0.01, 0.05, 0.1, 0.2):
        count(X, margin)
    count(rng.integers(10, size=(40, 4)), 0.05)
    tables = [(rng.normal(size=(602, 300)), rng.random(602) < 0.5) for _ in range(8)]
    decide("602 × 300", tables)
    decide("602 × 300, ReLU", [(np.maximum(X, 0).astype(np.float32), y) for X, y in tables])
    X = (rng.normal(size=(5000, 768)) / np.arange(1, 769) ** 0.5 + 0.3).astype(np.float32)
    scores = X @ rng.normal(size=768)
    widest("5,000 × 768 float32", X, scores > np.median(scores))
    widest("the same with random labels", X, rng.random(5000) < 0.5)


if __name__ == "__main__":
    main()
