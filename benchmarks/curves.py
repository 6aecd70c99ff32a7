"""Entropy, growth and VC dimension on iris, and the growth search for boxes in the plane."""

import time
from functools import partial

from scipy import stats

import vcgrowth as vg
from benchmarks.timing import best_seconds
from tests.support.samples import iris

BOX_MAXIMA = [28, 49, 77, 121]


def main():
    X, family = iris(), vg.Hyperplanes()
    sample = partial(vg.entropy, family, X, 20, samples=10_000, rng=0)
    whole, one, two = best_seconds(
        partial(vg.count, family, X, workers=1),
        partial(sample, workers=1),
        partial(sample, workers=2),
    )
    print(f"entropy of 10,000 subsets of 20 iris rows: {one:.3f} s, and {two:.3f} s on two workers")
    print(f"  one worker takes {one / whole:.1f} times as long as its count of all iris")

    for family in (vg.Hyperplanes(), vg.Boxes(), vg.Stumps()):
        (seconds,) = best_seconds(partial(vg.vc_dimension, family, X))
        print(
            f"VC dimension of {family} on iris: {vg.vc_dimension(family, X).value}, {seconds:.3f} s"
        )

    runs, start = 10, time.perf_counter()
    search = partial(vg.growth_function, vg.Boxes(), stats.uniform([0, 0]), range(5, 9))
    hits = sum(search(rng=seed).counts == BOX_MAXIMA for seed in range(runs))
    seconds = (time.perf_counter() - start) / runs
    print(f"boxes in the plane: {BOX_MAXIMA} in {hits} of {runs} runs, {seconds:.2f} s each")


if __name__ == "__main__":
    main()
