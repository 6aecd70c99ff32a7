"""Compare all families, methods and back ends with the oracles, on many seeded cases.

    python -m tests.support.differential --cases 1000000 --seed 0
    python -m tests.support.differential --sets medium --cases 2000 --check kernels

Case i has the seed S + i, which picks its family, points, check and back end. Small sets are
compared with brute force. Medium ones, of 30 to 2,000 points, are checked by invariants.
"""

import argparse
import os
import sys
import time
import traceback
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial

import numpy as np
import pytest

from tests.support.cases import KINDS, check
from tests.support.medium import invariants, sets
from vcgrowth import RoundingWarning
from vcgrowth._contract.promises import PROMISES
from vcgrowth._kernels.backend import BACKENDS

_COMMAND = "python -m tests.support.differential"
_CASES_PER_TASK = {"small": 500, "medium": 5}
_DEFAULT_CASES = {"small": 10_000, "medium": 500}
_MOST_SHOWN = 20

# The oracles take exponential time, so larger sets are rarer.
_MOST_POINTS = [4] * 3 + [5] * 8 + [6] * 7 + [7] * 2 + [9]


def run_case(seed, kinds, names):
    """Return the kind and the check of a seed, and the traceback if it failed."""
    rng = np.random.default_rng(seed)
    kind, name, most_points = (
        each[rng.integers(len(each))] for each in (kinds, names, _MOST_POINTS)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VCGROWTH_BACKEND", BACKENDS[seed % len(BACKENDS)])
        try:
            check(KINDS[kind](rng, most_points), name, rng)
        except (Exception, pytest.fail.Exception):
            return kind, name, traceback.format_exc(limit=-4)
    return kind, name, None


def run_medium_case(seed, kinds, names):
    """The same for a medium set, among the pairs of a kind and a check that go together."""
    rng = np.random.default_rng(seed)
    pairs = invariants.pairs(kinds, names)
    kind, name = pairs[rng.integers(len(pairs))]
    try:
        invariants.check(kind, name, rng, BACKENDS[seed % len(BACKENDS)])
    except Exception:
        return kind, name, traceback.format_exc(limit=-4)
    return kind, name, None


# How to run a case, and the kinds and checks to choose from.
_SETS = {
    "small": (run_case, KINDS, PROMISES),
    "medium": (run_medium_case, sets.KINDS, invariants.INVARIANTS),
}


def _options(arguments):
    first = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    first.add_argument("--sets", choices=_SETS, default="small", help="the other choices follow it")
    size = first.parse_known_args(arguments)[0].sets
    _, kinds, names = _SETS[size]
    parser = argparse.ArgumentParser(_COMMAND, description=__doc__, parents=[first])
    parser.add_argument("--cases", type=int, default=_DEFAULT_CASES[size])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--family", action="append", choices=kinds, help="only this; repeatable")
    parser.add_argument("--check", action="append", choices=names, help="only this; repeatable")
    options = parser.parse_args(arguments)
    if size == "medium" and not invariants.pairs(options.family or kinds, options.check or names):
        parser.error("none of these checks applies to these families")
    return options


def main(arguments=None):
    options = _options(arguments)
    warnings.simplefilter("ignore", RoundingWarning)
    limits = "" if options.sets == "small" else f" --sets {options.sets}"
    limits += "".join(
        f" --{flag} {value}" for flag in ("family", "check") for value in vars(options)[flag] or []
    )
    runner, kinds, names = _SETS[options.sets]
    job = partial(runner, kinds=options.family or [*kinds], names=options.check or [*names])
    seeds = range(options.seed, options.seed + options.cases)
    failures, start = Counter(), time.monotonic()
    with ExitStack() as stack:
        run = map
        if options.workers > 1:
            pool = ProcessPoolExecutor(options.workers)
            stack.callback(pool.shutdown, cancel_futures=True)
            run = partial(pool.map, chunksize=_CASES_PER_TASK[options.sets])
        for done, (kind, name, error) in enumerate(run(job, seeds), 1):
            if error:
                failures[kind, name] += 1
                if failures[kind, name] == 1 and len(failures) <= _MOST_SHOWN:
                    again = f"--cases 1 --seed {seeds[done - 1]}{limits}"
                    print(f"FAILED: {_COMMAND} {again}\n{error}", flush=True)
            if done % (100 * _CASES_PER_TASK[options.sets]) == 0:
                print(f"{done} cases, {failures.total()} failed so far", flush=True)
    for (kind, name), count in sorted(failures.items()):
        print(f"{kind}, {name}: {count} failed")
    print(f"{len(seeds)} cases, {failures.total()} failed, in {time.monotonic() - start:.0f} s")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
