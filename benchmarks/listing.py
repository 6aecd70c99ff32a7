"""Streaming and fitting with one worker: python -m benchmarks.listing"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np

import vcgrowth as vg
from benchmarks.timing import best_seconds
from tests.support.samples import grid, iris, iris_species


def stream(points):
    return sum(map(len, vg.iter_dichotomies(vg.Hyperplanes(), points, workers=1)))


def peak_mebibytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20


def measure_stream(points):
    """The rows, the seconds, and the peak memory above that of the input and the imports."""
    stream(points[:5])
    before, rows = peak_mebibytes(), stream(points)
    (seconds,) = best_seconds(partial(stream, points), rounds=2)
    return rows, seconds, peak_mebibytes() - before


def main():
    rng = np.random.default_rng(0)
    streams = {
        "iris": iris(),
        "cube-6": grid(2, 6),
        "normal-2000x2": rng.normal(size=(2000, 2)),
        "normal-32x8": rng.normal(size=(32, 8)),
    }
    for name, points in streams.items():
        # A fresh process, whose peak memory owes nothing to earlier work.
        with ProcessPoolExecutor(1, get_context("forkserver")) as fresh:
            rows, seconds, peak = fresh.submit(measure_stream, points).result()
        each = seconds / rows * 1e9
        print(f"{name:14} {rows:9} rows {seconds:5.2f} s {each:6.1f} ns each, peak +{peak:.0f} MiB")
    fits = {
        "versicolor, virginica": (iris()[50:], iris_species()[50:]),
        "iris, random labels": (iris(), rng.random(150) < 0.5),
        "40x8, random labels": (rng.normal(size=(40, 8)), rng.random(40) < 0.5),
    }
    for size, dim in (569, 30), (100_000, 20):
        points = rng.normal(size=(size, dim))
        fits[f"noisy {size}x{dim}"] = points, points[:, 0] > 0.5 * rng.normal(size=size)
    for name, (points, labels) in fits.items():
        start = time.perf_counter()
        fit = vg.best_fit(vg.Hyperplanes(), points, labels, workers=1)
        seconds = time.perf_counter() - start
        print(f"{name:22} {fit.errors:6} errors, exact={fit.exact!s:5} {seconds:6.2f} s")


if __name__ == "__main__":
    main()
