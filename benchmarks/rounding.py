"""The share of a call's CPU time that goes to looking for rounding, and how often chance warns."""

import time
import warnings
from contextlib import ExitStack
from functools import partial
from unittest import mock

import numpy as np
from sklearn.datasets import load_iris

import vcgrowth as vg
from vcgrowth._families.protocol.family import trace_for
from vcgrowth._measures import count, separate
from vcgrowth._measures.vc_dimension import function as vc_dimension
from vcgrowth._rounding import warn_about_counts

H = vg.Hyperplanes()
_LOOKS = {
    count: "warn_about_counts",
    separate: "warn_about_rule",
    vc_dimension: "warn_about_shattering",
}


def share(name, call, seconds=0.5):
    """Time the check inside the call, where the caches are as cold as a user finds them."""
    spent = []

    def timed(look, *arguments):
        start = time.perf_counter()
        look(*arguments)
        spent.append(time.perf_counter() - start)

    with ExitStack() as stack:
        for module, look in _LOOKS.items():
            timer = partial(timed, getattr(module, look))
            stack.enter_context(mock.patch.object(module, look, timer))
        totals = []
        while sum(totals) < seconds or len(totals) < 3:
            start = time.process_time()
            call(workers=1)
            totals.append(time.process_time() - start)
    part, total = np.median(spent), np.median(totals)
    print(f"{name}: {1e6 * part:.0f} µs of {1e3 * total:.2f} ms, {part / total:.1%}")


def costs():
    rng, iris = np.random.default_rng(0), load_iris().data
    tall = rng.normal(size=(100_000, 20))
    labels = tall @ rng.normal(size=20) > 0.1
    tables = {
        "50 rows of iris": iris[:50],
        "400 × 2 random floats": rng.normal(size=(400, 2)),
        "40 × 4 random floats": rng.normal(size=(40, 4)),
        "40 × 4 and a repeated column": rng.normal(size=(40, 4))[:, [0, 1, 2, 3, 3]],
        "50 rows of iris times π, which warns": iris[:50] * np.pi,
    }
    for name, X in tables.items():
        share(f"count, {name}", partial(vg.count, H, X))
    share("count, discs on 60 × 2", partial(vg.count, vg.Balls(), tall[:60, :2]))
    share("count, stumps on 4000 × 10", partial(vg.count, vg.Stumps(), tall[:4000, :10]))
    share("count, thresholds on 100,000", partial(vg.count, vg.Thresholds(), tall[:, 0]))
    share("separate, 100,000 × 20", partial(vg.separate, H, tall, labels))
    near_grid = (tall * 99).round() / 99
    labels = near_grid @ rng.normal(size=20) > 0.1
    share("separate, 100,000 × 20 near a grid", partial(vg.separate, H, near_grid, labels))
    wide = rng.normal(size=(2000, 384)).astype(np.float32)
    share("vc_dimension, 2000 × 384 float32", partial(vg.vc_dimension, H, wide))


def false_alarms(dtype, tables=10_000):
    rng, families = np.random.default_rng(0), [H, vg.Stumps(), vg.Balls(), vg.Polynomials(2)]
    with warnings.catch_warnings(record=True, action="always") as caught:
        for index in range(tables):
            shape = rng.choice([2, 3, 4, 5, 6, 10, 30, 100, 1000]), rng.integers(1, 7)
            X = (rng.normal, rng.uniform, rng.lognormal)[index % 3](size=shape).astype(dtype)
            warn_about_counts(trace_for(families[index % 4], X, "auto"), X)
    print(f"{np.dtype(dtype)}: {len(caught)} warnings on {tables} random tables")


def main():
    with warnings.catch_warnings(action="ignore", category=vg.RoundingWarning):
        costs()
    false_alarms(np.float64)
    false_alarms(np.float32)


if __name__ == "__main__":
    main()
