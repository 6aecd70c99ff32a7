import itertools
import json
import math
import time

import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.datasets import load_digits, load_wine

import vcgrowth as vg
from tests.support.oracles import curves
from tests.support.own_families import Corners, ForgetfulCorners
from tests.support.samples import awkward, degenerate, iris, seeds
from vcgrowth._measures.vc_dimension.search import ShatterSearch
from vcgrowth._points import read_points
from vcgrowth._work import Work

FAMILIES = [vg.Hyperplanes(), vg.Balls(), vg.Boxes(), vg.Stumps(), Corners()]


def check_witness(family, result):
    assert len(result.witness) == result.lower
    assert vg.shatters(family, result.witness)


@pytest.mark.parametrize("family", FAMILIES, ids=repr)
def test_against_every_subset(family):
    for seed in seeds(12):
        X = awkward(seed, 7, 3)
        result = vg.vc_dimension(family, X, rng=seed)
        assert result.value == curves.dimension(family, X)
        assert result.witness.tolist() == [X[row] for row in result.rows]
        check_witness(family, result)


def test_the_descent_alone_agrees_with_the_search_for_boxes():
    for seed in seeds(25):
        rng = np.random.default_rng(seed)
        points = read_points(degenerate(rng, 11, int(rng.integers(1, 5))))
        search = ShatterSearch(vg.Boxes()._trace_on(points), len(points), seed, Work())
        search._descend(search.rows, np.arange(len(points)))
        assert len(search.rows) == vg.vc_dimension(vg.Boxes(), points.values).value


@pytest.mark.parametrize(
    ("family", "X", "value"),
    [
        (vg.Hyperplanes(), load_digits().data, 62),
        (vg.Hyperplanes(), iris(), 5),
        (vg.Stumps(), iris(), 4),
        (vg.Boxes(), iris(), 8),
        (vg.Hyperplanes(), np.empty((0, 2)), 0),
        (vg.Boxes(), [(1, 1)] * 3, 1),
    ],
)
def test_real_and_empty_data(family, X, value):
    result = vg.vc_dimension(family, X)
    assert result.value == value
    check_witness(family, result)


def test_a_distribution_meets_the_theory():
    for family, value in [
        (vg.Hyperplanes(), 4),
        (vg.Balls(), 4),
        (vg.Boxes(), 6),
        (vg.Stumps(), 4),
    ]:
        result = vg.vc_dimension(family, stats.multivariate_normal(np.zeros(3)))
        assert (result.value, result.rows) == (value, None)
        check_witness(family, result)


def test_drawn_points_prove_no_upper_bound():
    line = vg.vc_dimension(vg.Hyperplanes(), lambda rng, l: np.outer(rng.random(l), [1, 0]))
    assert (line.lower, line.upper, line.value) == (2, 3, None)
    unknown = vg.vc_dimension(Corners(), stats.bernoulli([0.5, 0.5]))
    assert (unknown.lower, unknown.upper) == (2, math.inf)
    assert json.loads(json.dumps(unknown.to_dict()))["upper"] is None


def test_a_family_that_overlooks_labellings_proves_only_a_lower_bound():
    result = vg.vc_dimension(ForgetfulCorners(), [(0, 1), (1, 0), (2, 2)])
    assert (result.lower, result.upper, result.value) == (1, 3, None)


class Slow(Corners):
    def labellings(self, X):
        time.sleep(0.01)
        return super().labellings(X)


@pytest.mark.parametrize(
    ("family", "X"),
    [(vg.Boxes(), load_digits().data), (vg.Stumps(), load_wine().data), (Slow(), iris())],
)
def test_the_time_limit_returns_the_bounds_reached(family, X):
    shares = []
    result = vg.vc_dimension(family, X, time_limit=0.5, progress=shares.append)
    assert result.lower <= result.upper <= len(X)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    check_witness(family, result)


def test_the_budget_returns_the_bounds_reached():
    result = vg.vc_dimension(Corners(), iris(), budget=10**5)
    assert result.lower < 4 < result.upper


def test_a_finite_family():
    rules = list(itertools.product([0, 1], repeat=4))
    matrix = sparse.hstack([sparse.eye(16), sparse.csr_array(rules)])
    result = vg.vc_dimension(vg.Finite.from_labels(matrix), range(20))
    assert (result.value, result.rows.tolist()) == (4, [16, 17, 18, 19])


@pytest.mark.parametrize("time_limit", [0, -1, math.nan, "soon"])
def test_a_bad_time_limit(time_limit):
    with pytest.raises(ValueError, match="time_limit"):
        vg.vc_dimension(vg.Boxes(), iris(), time_limit=time_limit)
