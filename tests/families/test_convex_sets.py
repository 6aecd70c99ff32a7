import dataclasses

import numpy as np
import pytest

import vcgrowth as vg
from tests.support.samples import degenerate, extreme, grid, seeds

CONVEX = vg.ConvexSets()


@pytest.mark.parametrize(("side", "expected"), [(2, 16), (3, 214), (4, 2856)])
def test_grids(side, expected):
    points = grid(side, 2)
    assert vg.count(CONVEX, points) == len(vg.dichotomies(CONVEX, points)) == expected
    assert vg.count(CONVEX, points @ [[1, 2, 0, 5], [3, -1, 0, 7]]) == expected


@pytest.mark.parametrize("seed", seeds(12))
def test_polygons_against_closed_sets(seed):
    rng = np.random.default_rng(seed)
    X = (extreme if seed % 3 == 0 else degenerate)(rng, 18, 2)
    listed, y = vg.dichotomies(CONVEX, X), rng.random(18) < 0.5
    assert vg.count(CONVEX, X) == len(np.unique(listed, axis=0)) == len(listed)
    fit = vg.best_fit(CONVEX, X, y)
    assert (fit.errors, fit.exact) == ((listed != y).sum(axis=1).min(), True)


def test_closed_sets_in_space_against_intersections_of_half_spaces():
    X = grid(3, 3)[np.random.default_rng(0).permutation(27)[:17]]
    bits = 1 << np.arange(17)
    found = np.arange(2**17) == 2**17 - 1
    for half_space in vg.dichotomies(vg.Hyperplanes(), X) @ bits:
        found[np.flatnonzero(found) & half_space] = True
    assert sorted(vg.dichotomies(CONVEX, X) @ bits) == np.flatnonzero(found).tolist()
    assert vg.count(CONVEX, X) == found.sum()


def test_a_parabola_is_shattered_and_a_point_inside_is_counted():
    parabola = [[x, x * x] for x in range(-50, 51)]
    assert vg.count(CONVEX, parabola) == 2**101
    # The point is free unless the set has corners on both sides of it and the vertex below it.
    near = [[2 * x, 2 * y] for x, y in parabola]
    assert vg.count(CONVEX, [*near, [0, 1]]) == 2**102 - (2**50 - 1) ** 2
    assert vg.vc_dimension(CONVEX, [*near, [0, 1]]).value == 101


def test_the_largest_polygon_of_a_grid():
    found = vg.vc_dimension(CONVEX, grid(10, 2))
    assert found.value == 16 and vg.shatters(CONVEX, found.witness)


def test_many_points_in_convex_position_in_many_columns():
    assert vg.count(CONVEX, grid(2, 7)) == 2**128


def test_a_rule_in_space_predicts_the_closed_hull():
    rule = vg.separate(CONVEX, [*2 * np.eye(3), [0, 0, 0]], [1] * 4).rule
    assert rule.predict([[1, 1, 0], [1, 1, 1e-300], [0.5, 0.5, 0.5]]).tolist() == [1, 0, 1]


def test_vertices_out_of_order_prove_nothing():
    found = vg.separate(CONVEX, [[0, 0], [4, 0], [0, 4], [9, 9]], [1, 1, 1, 0])
    forged = dataclasses.replace(found.rule, vertices=found.rule.vertices * 2)
    assert found.verify() and not dataclasses.replace(found, rule=forged).verify()


def test_too_many_points_are_refused():
    with pytest.raises(vg.TooLargeError):
        vg.count(CONVEX, np.random.default_rng(0).integers(10**6, size=(10**4, 2)))
