"""Counts over orbits: the classic sets, and what the search costs on data without symmetry.

`--cube N` counts {0,1}^N alone, and `--resonance N` the resonance arrangement. `--checkpoint FILE`
lets such a run resume, and `--gib G` raises the limit on its table of flats.
"""

import argparse
import itertools
import math
import resource
import time

import numpy as np

from benchmarks.timing import best_seconds
from vcgrowth._algorithms.linear.count.deletion_restriction import recursion_steps
from vcgrowth._algorithms.linear.count.planning import count_chambers
from vcgrowth._algorithms.linear.symmetry.detection import find_symmetry
from vcgrowth._algorithms.linear.symmetry.orbits_of_flats import count_by_orbits, flats_of_corank_3
from vcgrowth._base import limits
from vcgrowth._work import plan_work


def grid(side, dim):
    return np.array([(1, *point) for point in itertools.product(range(side), repeat=dim)])


def count(vectors, work):
    return count_by_orbits(vectors, find_symmetry(vectors, work, math.inf), work, "orbits")


def classic_sets():
    work = plan_work()
    sets = {f"{{0,1}}^{dim}": grid(2, dim) for dim in (6, 7, 8)}
    sets |= {f"resonance, n = {dim}": grid(2, dim)[1:, 1:] for dim in (7, 8)}
    sets |= {"8 × 8 × 8 grid": grid(8, 3), "{0,1,2}^5": grid(3, 5)}
    for name, vectors in sets.items():
        symmetry = find_symmetry(vectors, work, math.inf)
        (seconds,) = best_seconds(lambda vectors=vectors: count(vectors, work))
        print(f"{name:18}{count(vectors, work):16}{seconds:8.3f} s  group {symmetry.chain.order}")
        print(f"{'':18}flats kept by rank: {flats_of_corank_3(symmetry, work, '').counts}")


def search_overhead():
    work, rng = plan_work(workers=1), np.random.default_rng(0)
    for size, dim in [(150, 4), (600, 3), (30, 10)]:
        vectors = np.column_stack([np.ones(size, int), rng.integers(0, 100, (size, dim))])
        steps = recursion_steps(*vectors.shape)
        searching, counting = best_seconds(
            lambda vectors=vectors, steps=steps: find_symmetry(vectors, work, steps),
            lambda vectors=vectors: count_chambers(vectors, work, "recursion"),
        )
        print(f"{size} random points in R^{dim}: the search adds {searching / counting:.1%}")


def one_set(name, vectors, checkpoint):
    work = plan_work(
        progress=True, budget=None, checkpoint=checkpoint, identity=lambda: {"set": name}
    )
    start = time.perf_counter()
    print(f"{name}: {count(vectors, work)}")
    usage = resource.getrusage(resource.RUSAGE_SELF)
    print(
        f"{time.perf_counter() - start:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, "
        f"peak memory {usage.ru_maxrss} KiB (bytes on macOS)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cube", type=int, metavar="N")
    parser.add_argument("--resonance", type=int, metavar="N")
    parser.add_argument("--checkpoint", metavar="FILE")
    parser.add_argument("--gib", type=int, metavar="G")
    options = parser.parse_args()
    if options.gib:
        limits.MAX_BYTES = options.gib * 2**30
    if dim := options.cube:
        one_set(f"{{0,1}}^{dim}", grid(2, dim), options.checkpoint)
    elif dim := options.resonance:
        one_set(f"Resonance, n = {dim}", grid(2, dim)[1:, 1:], options.checkpoint)
    else:
        classic_sets()
        search_overhead()
