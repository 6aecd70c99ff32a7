"""Check a claimed number of threshold functions of N variables, without counting them.

They are the chambers of the vectors {±1}^(N+1), whose coordinates a group P permutes. By Burnside's
lemma, the numbers of chambers that its elements fix sum to a multiple of |P|. The identity fixes
them all. A chamber is convex, so another element fixes just those that meet its fixed space, and
they are the chambers of a smaller arrangement. P is each Sylow subgroup of odd order in turn.

`--resonance` checks the resonance arrangement, of the vectors {0,1}^N without 0 (OEIS A034997).
Without VALUE, it prints what the checks predict.
"""

import argparse
import itertools
import math
import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np
from flint import fmpz

import vcgrowth as vg

# The threshold functions of 0 to 9 variables, from OEIS A000609 (https://oeis.org/A000609).
THRESHOLD_FUNCTIONS = [
    2, 4, 14, 104, 1882, 94572, 15028134, 8378070864, 17561539552946, 144130531453121108
]  # fmt: skip

CONFIDENCE = 0.999
THROUGH_ORIGIN = vg.Hyperplanes(through_origin=True)

# The lengths of a permutation's cycles, in order.
Cycles = tuple[int, ...]


def direct_product(factors: list[Counter[Cycles]]) -> Counter[Cycles]:
    types: Counter[Cycles] = Counter()
    for choice in itertools.product(*(factor.items() for factor in factors)):
        cycles = sorted(length for lengths, _ in choice for length in lengths)
        types[tuple(cycles)] += math.prod(number for _, number in choice)
    return types


def sylow_cycle_types(letters: int, prime: int) -> Counter[Cycles]:
    """How many elements of a Sylow subgroup of the symmetric group have each cycle type.

    It has a factor for each unit of each digit of `letters` in base `prime`: an iterated wreath
    product of cyclic groups.
    """
    factors, tower = [], Counter({(1,): 1})
    while True:
        letters, digit = divmod(letters, prime)
        factors += [tower] * digit
        if not letters:
            return direct_product(factors)
        below, tower = tower, direct_product([tower] * prime)
        # An element that rotates the blocks has the cycles of its parts' product, each lengthened.
        for cycles, number in below.items():
            ways = (prime - 1) * below.total() ** (prime - 1)
            tower[tuple(prime * length for length in cycles)] += ways * number


def restricted_normals(cycles: Cycles, resonance: bool) -> np.ndarray:
    """The normals on a permutation's fixed space, which has a coordinate for each cycle."""
    lengths = np.array(cycles)
    # How many letters of each cycle a subset has. Its complement gives the same hyperplane.
    taken = np.array(list(itertools.product(*(range(length + 1) for length in cycles))))
    taken = taken[: (len(taken) + 1) // 2]
    if not resonance:
        return 2 * taken - lengths
    # Sums over proper subsets, on the space where all letters sum to 0. That fixes one coordinate.
    return taken[1:, 1:] * lengths[0] - taken[1:, :1] * lengths[1:]


def fixed_chambers(cycles: Cycles, resonance: bool) -> int:
    normals = restricted_normals(cycles, resonance)
    if not normals.any(axis=1).all():
        return 0  # The fixed space lies in a hyperplane.
    return vg.count(THROUGH_ORIGIN, normals, budget=None)


def congruences(n: int, resonance: bool) -> Iterator[tuple[str, int, int]]:
    """Each one's source, modulus and residue."""
    for prime in (p for p in range(3, n + 2) if fmpz(p).is_prime()):
        types = sylow_cycle_types(n + 1, prime)
        others = (
            number * fixed_chambers(cycles, resonance)
            for cycles, number in types.items()
            if max(cycles) > 1
        )
        yield f"Sylow {prime}-subgroup", types.total(), -sum(others) % types.total()
    if resonance:
        yield "Opposite chambers", 2, 0
    else:
        # Negating variables acts freely on the functions that depend on all n of them. Their number
        # follows from the terms up to n by inclusion and exclusion.
        earlier = ((-1) ** (n - k) * math.comb(n, k) * THRESHOLD_FUNCTIONS[k] for k in range(n))
        yield "Earlier terms", 2**n, -sum(earlier) % 2**n


def checks(n: int, value: int | None, resonance: bool) -> Iterator[tuple[str, bool | None]]:
    """Each prediction, and whether the value meets it."""
    for source, modulus, residue in congruences(n, resonance):
        yield f"{source}: {residue} modulo {modulus}", value and value % modulus == residue
    normals = restricted_normals((1,) * (n + 1), resonance)
    estimate = vg.estimate_count(THROUGH_ORIGIN, normals, confidence=CONFIDENCE, rng=0)
    low, high = estimate.low - 1e-9, estimate.high + 1e-9  # An exact one is rounded.
    yield (
        f"Estimate: {2**estimate.log2:.4g}, from {2**low:.4g} to {2**high:.4g} at {CONFIDENCE:.1%}",
        value and low <= math.log2(value) <= high,
    )


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.burnside", description=__doc__)
    parser.add_argument("n", type=int, metavar="N")
    parser.add_argument("value", type=int, nargs="?", metavar="VALUE")
    parser.add_argument("--resonance", action="store_true")
    options = parser.parse_intermixed_args(arguments)
    if not 1 <= options.n <= len(THRESHOLD_FUNCTIONS):
        parser.error(f"N must be from 1 to {len(THRESHOLD_FUNCTIONS)}")
    if options.value is not None and options.value < 1:
        parser.error("VALUE must be positive")
    failed = False
    for prediction, holds in checks(options.n, options.value, options.resonance):
        print({None: "", True: "ok      ", False: "FAILED  "}[holds] + prediction, flush=True)
        failed |= holds is False
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
