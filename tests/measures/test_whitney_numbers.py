import itertools
import json
import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import vcgrowth as vg
from tests.cli.running import XOR, answer, refusal, run
from tests.support.oracles import whitney as oracle
from tests.support.samples import awkward, grid, iris, seeds
from vcgrowth._algorithms.linear.count.modular import ModularJob

PLANES, CENTRAL = vg.Hyperplanes(), vg.Hyperplanes(through_origin=True)


def complete_graph(vertices):
    return [u - v for u, v in itertools.combinations(np.eye(vertices, dtype=int), 2)]


def test_degenerate_and_extreme_points_against_whitneys_formula():
    for seed in seeds(45):
        points, degree = awkward(seed), seed % 4
        vectors = [oracle.monomials([(x, 0) for x in point], degree) for point in points]
        family = PLANES if degree == 1 else vg.Polynomials(degree)
        assert vg.whitney_numbers(family, points) == oracle.over_field(vectors, 0), seed
        if nonzero := [point for point in points if any(point)]:
            assert vg.whitney_numbers(CENTRAL, nonzero) == oracle.over_rationals(nonzero), seed


@pytest.mark.parametrize("method", ["auto", "recursion", "symmetry"])
def test_complete_graphs_give_stirling_numbers(method):
    numbers = vg.whitney_numbers(CENTRAL, complete_graph(5), method=method)
    assert numbers == [1, 10, 35, 50, 24]
    assert {type(number) for number in numbers} == {int}
    numbers = vg.whitney_numbers(CENTRAL, complete_graph(8), method=method)
    assert numbers == oracle.from_exponents(*range(1, 8))


def test_a_ladder_gives_its_chromatic_polynomial():
    vertices = np.eye(30, dtype=int)
    edges = np.vstack([vertices[2:] - vertices[:-2], vertices[::2] - vertices[1::2]])
    expected = [1, 1]
    for _ in range(14):
        expected = np.convolve(expected, [1, 3, 3]).tolist()
    assert vg.whitney_numbers(CENTRAL, edges, budget=10**9) == expected


def test_direct_sums_repeats_and_no_points():
    X = np.zeros((17, 10), dtype=int)
    X[:10, :5], X[10:16, 5:9], X[16, 9] = complete_graph(5), complete_graph(4), 1
    expected = oracle.from_exponents(1, 2, 3, 4, 1, 2, 3, 1)
    assert vg.whitney_numbers(CENTRAL, np.vstack([X, -3 * X])) == expected
    assert vg.whitney_numbers(PLANES, np.empty((0, 3))) == [1]
    assert vg.whitney_numbers(PLANES, np.empty((4, 0))) == [1, 1]
    assert vg.whitney_numbers(PLANES, np.eye(70)) == [math.comb(70, k) for k in range(71)]
    with pytest.raises(ValueError, match="row 1 is the zero point"):
        vg.whitney_numbers(CENTRAL, [[1, 2], [0, 0]])


@pytest.mark.parametrize(("family", "X"), [(PLANES, iris()[::3]), (CENTRAL, grid(2, 6)[1:])])
def test_the_walk_and_the_orbits_agree_on_larger_sets(family, X):
    numbers = vg.whitney_numbers(family, X, method="recursion")
    assert numbers == vg.whitney_numbers(family, X, method="symmetry")
    assert sum(numbers) == vg.count(family, X)


class OwnRule(vg.Hyperplanes):
    def realises(self, X, y):
        return True


@pytest.mark.parametrize("family", [vg.Balls(), vg.Boxes(), vg.Signed(PLANES), OwnRule()])
def test_other_families_are_refused(family):
    with pytest.raises(ValueError, match="need Hyperplanes or Polynomials"):
        vg.whitney_numbers(family, grid(2, 2))


@pytest.mark.parametrize("shape", [(500, 20), (400, 200)])
def test_work_beyond_the_budget_is_refused(shape):
    with pytest.raises(vg.TooLargeError, match="budget"):
        vg.whitney_numbers(PLANES, np.random.default_rng(0).integers(0, 100, shape))


def test_floats_are_read_and_doubted_as_in_count():
    line = [[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]]
    assert vg.whitney_numbers(PLANES, line) == [1, 3, 2]
    with pytest.warns(vg.RoundingWarning):
        assert vg.whitney_numbers(PLANES, line, floats="binary") == [1, 3, 3, 1]


@pytest.mark.parametrize(
    ("X", "method"),
    [
        (grid(2, 5), "recursion"),
        (grid(2, 5), "symmetry"),
        (np.random.default_rng(0).integers(0, 2, (25, 19)), "auto"),
    ],
)
def test_executors_progress_and_checkpoints(X, method, tmp_path, monkeypatch):
    expected, shares = vg.whitney_numbers(PLANES, X, workers=1), []
    options = {"method": method, "checkpoint": tmp_path / "numbers.json"}
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        found = vg.whitney_numbers(PLANES, X, executor=pool, progress=shares.append, **options)
    assert found == expected
    assert shares == sorted(shares) and shares[-1] == 1
    monkeypatch.delattr(ModularJob, "run")
    assert vg.whitney_numbers(PLANES, X, **options) == expected
    with pytest.raises(vg.CheckpointError):
        vg.count(PLANES, X, **options)


def test_the_command():
    arguments = ("count", XOR, "--columns", "1,2", "--whitney")
    result = answer(*arguments, "--check")
    assert (result["whitney_numbers"], result["count"], result["agree"]) == ([1, 4, 6, 3], 14, True)
    assert "whitney_numbers" not in json.loads(run(*arguments[:-1], "--json").stdout)
    assert "1, 4, 6, 3" in run(*arguments).stdout
    assert "--whitney applies only to an exact count" in refusal(*arguments, "--estimate")
    assert "need Hyperplanes or Polynomials" in refusal(*arguments, "--family", "boxes")
