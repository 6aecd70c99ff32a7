"""Two threads against one, and the estimator: python -m benchmarks.counting"""

import math
import time
from functools import partial

import numpy as np
from sklearn.datasets import load_digits

import vcgrowth as vg
from benchmarks.timing import best_seconds
from tests.support.samples import grid, iris

PLANES = vg.Hyperplanes()


def threads():
    rng = np.random.default_rng(0)
    cases = {
        "iris": iris(),
        "200 × 200 grid": grid(200, 2),
        "integers, 1200 × 3": rng.integers(-1000, 1000, (1200, 3)),
        "normal, 300 × 4": rng.normal(size=(300, 4)),
    }
    for name, points in cases.items():
        count = partial(vg.count, PLANES, points, method="recursion")
        one, two = best_seconds(partial(count, workers=1), partial(count, workers=2), rounds=5)
        print(f"{name:18} one worker {one:.3f} s, two {two:.3f} s: {one / two:.2f} times as fast")


def estimates():
    digits = load_digits().data
    shuffled = np.random.default_rng(0).permutation(digits)
    print(f"{{0,1}}^9 is known to have {math.log2(144130531453121108):.3f} bits")
    cases = {"{0,1}^9": grid(2, 9), "digits": digits, "digits, shuffled": shuffled}
    for seed, (name, points) in enumerate(cases.items()):
        start = time.perf_counter()
        found = vg.estimate_count(PLANES, points, rng=seed)
        print(
            f"{name:18} {found.log2:.3f} bits, from {found.low:.3f} to {found.high:.3f}, "
            f"{found.samples} samples in {time.perf_counter() - start:.1f} s"
        )


if __name__ == "__main__":
    threads()
    estimates()
