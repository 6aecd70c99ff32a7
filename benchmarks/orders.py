"""Thresholds, intervals, stumps and boxes, each beside sorting the same values."""

from functools import partial

import numpy as np

import vcgrowth as vg
from benchmarks.timing import best_seconds
from tests.support.samples import iris


def workloads():
    rng = np.random.default_rng(0)
    line, table = rng.random(10**7), rng.random((100_000, 100))
    yield "10^7 values", vg.Thresholds(), line
    yield "10^7 values", vg.Intervals(3), line
    yield "100,000 × 100", vg.Stumps(), table
    yield "100,000 × 100, near copies", vg.Stumps(), table[:, :1] + table / 10**4
    yield "1,000 × 2", vg.Boxes(), rng.random((1000, 2))
    yield "10,000 × 2", vg.Boxes(), rng.random((10_000, 2))
    yield "200 × 3", vg.Boxes(), rng.random((200, 3))
    yield "iris", vg.Boxes(), iris()


def main():
    print(f"{'Family':28} {'Points':28} {'1 worker':>9} {'2 workers':>9} {'np.sort':>9}  Δ")
    for name, family, X in workloads():
        count = partial(vg.count, family, X)
        jobs = partial(count, workers=1), partial(count, workers=2), partial(np.sort, X, axis=0)
        seconds = " ".join(f"{each:9.4f}" for each in best_seconds(*jobs, rounds=2))
        print(f"{family!r:28} {name:28} {seconds}  {count()}", flush=True)


if __name__ == "__main__":
    main()
