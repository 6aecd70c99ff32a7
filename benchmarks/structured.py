"""Counts on sets of low width, plain and disguised, and how well "auto" picks on symmetric sets.

python -m benchmarks.structured [frontier | choice]
"""

import itertools
import sys
import time

import numpy as np

import vcgrowth as vg
from tests.support import structured as sets
from tests.support.samples import grid

THROUGH_ORIGIN = vg.Hyperplanes(through_origin=True)


def timed(family, X, **options):
    """The count, or None if it is refused, and the processor's seconds."""
    start = time.process_time()
    try:
        count = vg.count(family, X, workers=1, **options)
    except vg.TooLargeError:
        count = None
    return count, time.process_time() - start


def frontier():
    rng = np.random.default_rng(0)
    cases = {
        "ladder 2 × 15": sets.grid_graph(2, 15),
        "wheel, 20 spokes": sets.wheel(20),
        "grid 5 × 5": sets.grid_graph(5, 5),
        "grid 8 × 8": sets.grid_graph(8, 8),
        "ladder 2 × 150": sets.grid_graph(2, 150),
        "grid 4 × 50": sets.grid_graph(4, 50),
        "cylinder 6 × 20": sets.grid_graph(6, 20, cylinder=True),
        "series-parallel, 300": sets.series_parallel(rng, 300),
        "band 3, 1…9, 36 × 24": sets.banded(rng, 36, 24, 3, range(1, 10)),
        "one-hot 2 × 20, 60 rows": sets.one_hot(rng, 60, 20, 2),
        "one-hot 3 × 14, 48 rows": sets.one_hot(rng, 48, 14, 3),
    }
    for name, X in cases.items():
        count, plain = timed(THROUGH_ORIGIN, X)
        again, hidden = timed(THROUGH_ORIGIN, sets.disguised(rng, X))
        assert count == again or None in (count, again)
        shown = f"{count:.6e}" if count and again else "refused"
        print(f"{name:26}{shown:>14}{plain:8.2f} s, disguised{hidden:6.2f} s", flush=True)


def roots(rank, *, short):
    """The positive roots of B_n, or without the short ones those of D_n."""
    unit = np.eye(rank, dtype=int)
    long = [a + sign * b for a, b in itertools.combinations(unit, 2) for sign in (1, -1)]
    return np.array(long + list(unit) * short)


def choice():
    half = np.random.default_rng(0).integers(-9, 10, (22, 6))
    cases = {
        "quadratics on {0,1}^5": (vg.Polynomials(2), grid(2, 5)),
        "quadratics on 3 × 3 × 3": (vg.Polynomials(2), grid(3, 3)),
        "quadratics on 7 × 7": (vg.Polynomials(2), grid(7, 2)),
        "cubics on 5 × 5": (vg.Polynomials(3), grid(5, 2)),
        "balls on 5 × 5 × 5": (vg.Balls(), grid(5, 3)),
        "balls on {0,1,2}^4": (vg.Balls(), grid(3, 4)),
        "{0,1}^6": (vg.Hyperplanes(), grid(2, 6)),
        "{0,1}^6 less 3 points": (vg.Hyperplanes(), grid(2, 6)[3:]),
        "roots B_8": (THROUGH_ORIGIN, roots(8, short=True)),
        "roots D_8": (THROUGH_ORIGIN, roots(8, short=False)),
        "roots A_10": (THROUGH_ORIGIN, sets.graph(list(itertools.combinations(range(11), 2)))),
        "44 points, one mirror": (vg.Hyperplanes(), np.vstack([half, -half])),
    }
    for name, (family, X) in cases.items():
        methods = ("auto", "symmetry", "recursion")
        times = {method: timed(family, X, method=method, budget=2e10) for method in methods}
        shown = (f"{m} {f'{t:.3f} s' if n else 'refused':10}" for m, (n, t) in times.items())
        print(f"{name:26}", *shown, flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("frontier", "choice"):
        {"frontier": frontier, "choice": choice}[part]()
