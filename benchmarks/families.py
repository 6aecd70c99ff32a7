"""Sparse hyperplanes, convex sets and combinations, on two workers."""

import warnings
from functools import partial

import numpy as np
from sklearn import datasets

import vcgrowth as vg
from benchmarks.timing import best_seconds


def show(name, function, *arguments, **options):
    found = []
    job = partial(function, *arguments, workers=2, **options)
    (seconds,) = best_seconds(lambda: found.append(job()), rounds=1)
    print(f"{name}: {seconds:.2f} s, {found[0]!r:.150}")


def main():
    warnings.simplefilter("ignore", vg.RoundingWarning)
    rng, planes, sparse = np.random.default_rng(0), vg.Hyperplanes(), vg.SparseHyperplanes(2)
    wine, (X, y) = datasets.load_wine().data, datasets.load_breast_cancer(return_X_y=True)
    show("Count two columns of wine", vg.count, sparse, wine)
    show("Fit two columns of breast cancer", vg.best_fit, sparse, X, y)
    show("Estimate two columns of breast cancer", vg.estimate_count, sparse, X, rng=0)
    plane, grid = rng.normal(size=(300, 2)), np.argwhere(np.ones((15, 20)))
    show("Count convex sets on 300 normal points", vg.count, vg.ConvexSets(), plane)
    show("Count convex sets on a 15 × 20 grid", vg.count, vg.ConvexSets(), grid)
    two, three = (vg.Intersection(planes, k=k) for k in (2, 3))
    show("Count two half-planes on 60 points", vg.count, two, plane[:60])
    show("Count triangles on 60 points", vg.count, three, plane[:60])
    show("Count three units on 30 points", vg.count, vg.Network(3), plane[:30])
    show("Shatter by triangles", vg.vc_dimension, three, lambda rng, l: rng.normal(size=(l, 2)))


if __name__ == "__main__":
    main()
