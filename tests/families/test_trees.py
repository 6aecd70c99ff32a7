"""Trees through the public functions."""

import dataclasses
import json
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import vcgrowth as vg
from tests.support.oracles import families as oracles
from tests.support.samples import grid, iris, iris_species
from vcgrowth._algorithms.orders.trees import counting, fitting

NOISE = np.random.default_rng(0).random((120, 6))
COINS = np.random.default_rng(1).random(120) < 0.5


class Pickling(ThreadPoolExecutor):
    def submit(self, *call):
        return super().submit(*pickle.loads(pickle.dumps(call)))


@pytest.mark.parametrize(
    ("depth", "X", "count"),
    [
        (1, iris(), 238),
        (2, grid(2, 2), 16),
        (2, grid(3, 2), 118),
        (2, grid(4, 2), 408),
        (2, grid(2, 4), 166),
        (3, grid(3, 2), 466),
        (3, grid(4, 2), 17076),
        (3, grid(2, 4), 8406),
        (2, iris(), 1018124),
        (2, iris()[:, 2:], 103634),
        (10**18, iris(), 2**149),
    ],
)
def test_known_counts(depth, X, count):
    assert vg.count(vg.Trees(depth), X) == count


def test_the_best_trees_on_iris():
    species = iris_species()
    fits = [vg.best_fit(vg.Trees(2), iris(), species == each) for each in np.unique(species)]
    assert [(fit.errors, fit.exact) for fit in fits] == [(0, True), (6, True), (3, True)]


@pytest.mark.parametrize("depth", [2, 3])
def test_a_line_has_the_labellings_with_few_changes(depth):
    X = [[x, -x, 1] for x in (3, 9, 1, 4, 1, 5, 0, 2, 6, 8, 7)]
    listed = sorted(map(tuple, vg.dichotomies(vg.Trees(depth), X).tolist()))
    assert listed == sorted(oracles.trees(X, depth))
    assert vg.count(vg.Trees(depth), X) == vg.Trees(depth).growth(1)(10) == len(listed)
    assert vg.vc_dimension(vg.Trees(depth), X).value == vg.Trees(depth).capacity(1) == 2**depth


@pytest.mark.parametrize("depth", [0, -1, 1.5, True, "2", None])
def test_a_bad_depth_is_refused(depth):
    with pytest.raises(ValueError, match="depth must be a whole number"):
        vg.Trees(depth)


def test_too_many_levels_are_refused_only_where_the_points_could_use_them():
    assert vg.count(vg.Trees(1000), np.eye(129)) == 2**129
    rule = vg.separate(vg.Trees(1000), np.eye(129), np.arange(129) % 2).rule
    assert repr(pickle.loads(pickle.dumps(rule))) == repr(rule) and json.dumps(rule.to_dict())
    with pytest.raises(vg.TooLargeError, match="128 levels"):
        vg.count(vg.Trees(1000), np.eye(130))


@pytest.mark.parametrize("depth", [2, 3, 6])
def test_a_hopeless_count_is_refused_before_any_table(depth, monkeypatch):
    monkeypatch.delattr(counting, "Pieces")
    with pytest.raises(vg.TooLargeError, match="estimate_count"):
        vg.count(vg.Trees(depth), np.random.default_rng(0).random((600, 30)))


def test_tables_past_the_memory_limit_are_refused(monkeypatch):
    monkeypatch.setattr(counting, "_MOST_SIDE_BYTES", 10**5)
    with pytest.raises(vg.TooLargeError, match="GiB"):
        vg.count(vg.Trees(2), iris(), budget=None)


@pytest.mark.parametrize(
    "call",
    [
        lambda **options: vg.count(vg.Trees(2), iris(), **options),
        lambda **options: vg.best_fit(vg.Trees(3), NOISE, COINS, **options),
        lambda **options: vg.best_fit(vg.Trees(4), NOISE, COINS, budget=5e7, **options),
        lambda **options: vg.estimate_count(vg.Trees(3), NOISE, samples=1500, rng=0, **options),
    ],
)
def test_no_result_depends_on_how_it_is_run(call, tmp_path):
    alone, shares = repr(call(workers=1)), []
    with Pickling(2) as executor:
        assert repr(call(executor=executor, checkpoint=tmp_path / "run")) == alone
    assert repr(call(checkpoint=tmp_path / "run")) == alone
    assert repr(call(workers=3, progress=shares.append)) == alone
    assert shares[-1] == 1


def test_a_fit_that_the_budget_cut_short_says_so_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_LEAST_STEPS", 0)
    best = vg.best_fit(vg.Trees(2), NOISE, COINS)
    brief = vg.best_fit(vg.Trees(2), NOISE, COINS, budget=20_000, checkpoint=tmp_path / "run")
    assert not brief.exact and best.errors <= brief.errors < min(COINS.sum(), (~COINS).sum())
    resumed = vg.best_fit(vg.Trees(2), NOISE, COINS, checkpoint=tmp_path / "run")
    assert (resumed.errors, resumed.exact) == (best.errors, True)


def test_an_estimate_without_hits_keeps_its_proved_limits():
    with pytest.warns(UserWarning, match="rough"):
        found = vg.estimate_count(vg.Trees(6), np.random.default_rng(0).random((900, 2)), samples=5)
    assert 64 < found.low <= found.log2 < found.high <= found.upper < 900


def test_an_estimate_of_iris_holds_its_count():
    found = vg.estimate_count(vg.Trees(2), iris(), rng=0)
    assert found.low < math.log2(1018124) < found.high < found.low + 0.2


def test_an_obstruction_among_many_points_has_no_row_to_spare():
    rng = np.random.default_rng(0)
    X, y = rng.random((3000, 3)), rng.random(3000) < 0.5
    found = vg.separate(vg.Trees(2), X, y)
    assert not found and found.verify()
    for rows in (np.delete(found.obstruction, i) for i in range(len(found.obstruction))):
        assert not dataclasses.replace(found, obstruction=rows).verify()
    assert vg.separate(vg.Trees(2), X, y, budget=10**6).verify()
    assert vg.separate(vg.Trees(2), X, (X[:, 0] > 0.3) ^ (X[:, 2] > 0.6)).verify()
    missing = vg.shatters(vg.Trees(2), X).missing
    assert not vg.Trees(2).realises(X, missing)


def test_a_deeper_tree_is_no_proof():
    found = vg.separate(vg.Trees(2), grid(2, 2), [0, 1, 1, 0])
    assert found.verify() and not dataclasses.replace(found, _family=vg.Trees(1)).verify()


def test_a_rule_is_written_with_the_names_of_its_columns():
    table = pd.DataFrame({"flat": [7, 7, 7], "age": [0.1, 0.2, 0.5]})
    rule = vg.separate(vg.Trees(1), table, [1, 1, 0]).rule
    assert str(rule) == "age <= 0.35\n|-- yes: label 1\n`-- no: label 0"
    assert repr(rule) == "TreeRule(1 if age <= 0.35 else 0)"
    split = {"column": 1, "name": "age", "threshold": "7/20"}
    assert rule.to_dict() == {"tree": split | {"below": {"label": 1}, "above": {"label": 0}}}
    assert rule.predict(pd.DataFrame({"age": [0.35, 0.36], "flat": 0})).tolist() == [True, False]
    assert str(vg.separate(vg.Trees(2), table, [1, 1, 1]).rule) == "label 1"
    with pytest.raises(ValueError, match="must have a column 1"):
        vg.separate(vg.Trees(1), table.to_numpy(), [1, 1, 0]).rule.predict([0.3], floats="decimal")


@pytest.mark.parametrize(
    "pair", [(math.pi, math.e), (1.0, 1 + 2**-52), (0, 5e-324), (Fraction(1, 3), Fraction(3, 7))]
)
@pytest.mark.filterwarnings("ignore::vcgrowth.RoundingWarning")
def test_a_threshold_is_a_decimal_between_its_values(pair):
    rule = vg.separate(vg.Trees(2), list(pair), [0, 1], floats="binary").rule
    assert min(pair) < rule.tree.threshold < max(pair) and "/" not in str(rule)


def test_the_region_of_a_tree_is_drawn():
    from vcgrowth._plots.regions import plane_region

    square = np.array(grid(2, 2))
    rule = vg.separate(vg.Trees(2), square, [0, 1, 1, 0]).rule
    xs, ys, labels = plane_region(rule, [(-1, 2), (-1, 2)], square, 64)
    assert np.array_equal(labels, (xs > 0.5) ^ (ys[:, None] > 0.5))
