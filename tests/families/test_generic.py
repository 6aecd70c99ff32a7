import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import vcgrowth as vg
from tests.support.samples import awkward, seeds
from vcgrowth._families.generic import extension_tree
from vcgrowth._families.protocol.proofs import Obstruction, Rule
from vcgrowth._kernels.control import Stopped
from vcgrowth._points import read_points
from vcgrowth._points.labels import unpack
from vcgrowth._work import Work


class Orthants(vg.Family):
    """Label 1 at and below a corner."""

    def realises(self, X, y):
        return not y.any() or not (X[~y] <= X[y].max(axis=0)).all(axis=1).any()


class OrthantsWithRules(vg.Family):
    def realises(self, X, y):
        corner = X[y].max(axis=0) if y.any() else X.min(axis=0) - 1

        def rule(Z):
            return (corner >= Z).all(axis=1)

        return rule if (rule(X) == y).all() else False


class ListedOrthants(vg.Family):
    def labellings(self, X):
        yield [0] * len(X)
        for corner in itertools.product(*map(set, X.T)):
            yield (corner >= X).all(axis=1)


class AtMost(vg.Family):
    def __init__(self, ones):
        self.ones = ones

    def realises(self, X, y):
        return y.sum() <= self.ones


class FailsOnPairs(vg.Family):
    exact = False

    def realises(self, X, y):
        return len(X) != 2 and not y.all()


ORTHANTS = [Orthants(), OrthantsWithRules(), ListedOrthants()]


def orthant_labellings(X):
    corners = itertools.product(*zip(*X, strict=True))
    inside = {
        tuple(all(a <= b for a, b in zip(x, corner, strict=True)) for x in X) for corner in corners
    }
    return inside | {(False,) * len(X)}


@pytest.mark.parametrize("family", ORTHANTS, ids=repr)
def test_one_method_gives_every_hook(family):
    for seed in seeds(25):
        X = awkward(seed, 6, 2)
        points, truth, work = read_points(X), orthant_labellings(X), Work()
        for method in ("auto", "recursion", "lp", "exhaustive"):
            assert vg.count(family, X, method=method) == len(truth)
        listed = unpack(np.concatenate(list(family._iter_packed(points, work))), len(X))
        assert sorted(map(tuple, listed.tolist())) == sorted(truth)
        missing = family._missing(points, work)
        assert (missing is None) == (len(truth) == 2 ** len(X))
        assert missing is None or tuple(missing) not in truth
        y = np.random.default_rng(seed).random(len(X)) < 0.5
        answer = family._separate(points, y, work)
        assert isinstance(answer, Rule) == (tuple(y) in truth)
        if isinstance(answer, Rule):
            assert family._confirms(answer, points, y)
            assert not family._confirms(answer, points, ~y)
        else:
            assert len(answer.rows) <= points.dim + 1
            assert family._refutes(points.take(answer.rows), y[answer.rows], answer.certificate)
            assert not family._refutes(points.take(answer.rows[1:]), y[answer.rows[1:]], None)
        rule, exact = family._best_fit(points, y, work)
        assert exact
        assert (rule.predict(X) != y).sum() == min((y != other).sum() for other in truth)


@pytest.mark.parametrize("family", ORTHANTS, ids=repr)
def test_no_points(family):
    points, none = read_points(np.empty((0, 2))), np.zeros(0, dtype=bool)
    assert vg.count(family, points) == 1
    assert [chunk.shape for chunk in family._iter_packed(points, Work())] == [(1, 0)]
    assert family._missing(points, Work()) is None
    assert isinstance(family._separate(points, none, Work()), Rule)
    assert family._best_fit(points, none, Work())[1]


def test_each_public_method_follows_from_the_other():
    assert len(list(Orthants().labellings([[0, 1], [1, 0]]))) == 4
    assert ListedOrthants().realises([1, 2], [1, 0])
    assert not ListedOrthants().realises([1, 2], [0, 1])


def test_only_a_returned_rule_labels_new_points():
    points, y = read_points([0.1, 0.3]), np.array([True, False])
    assert OrthantsWithRules()._separate(points, y, Work()).predict([0, 1]).tolist() == [1, 0]
    with pytest.raises(ValueError, match="only its training points, and row 1"):
        Orthants()._separate(points, y, Work()).predict([0.1, 0.2])


@pytest.mark.parametrize(
    ("methods", "error", "message"),
    [
        ({}, TypeError, "must define realises"),
        ({"realises": lambda self, X, y: None}, TypeError, "True, False or a rule, not None"),
        ({"realises": lambda self, X, y: y}, TypeError, "True, False or a rule"),
        ({"labellings": lambda self, X: None}, TypeError, "return or yield rows"),
        ({"labellings": lambda self, X: [[0, 1]]}, ValueError, r"each of 3 points.*\(2,\)"),
        ({"labellings": lambda self, X: [[0, 1, 2]]}, ValueError, "bools, 0/1 or ±1"),
    ],
)
def test_faulty_subclasses(methods, error, message):
    with pytest.raises(error, match=message):
        vg.count(type("Faulty", (vg.Family,), methods)(), [1, 2, 3])


def test_symmetry_is_refused():
    with pytest.raises(ValueError, match="'symmetry' does not apply"):
        vg.count(Orthants(), [1], method="symmetry")


def test_a_failed_subset_of_an_inexact_family_proves_nothing():
    family, points, ones = FailsOnPairs(), read_points(range(4)), np.ones(4, dtype=bool)
    for method in ("auto", "lp", "exhaustive"):
        assert repr(vg.count(family, points, method=method)) == "LowerBound(15)"
    answer = family._separate(points, ones, Work())
    assert isinstance(answer, Obstruction)
    assert len(answer.rows) == 4
    assert not family._refutes(points, ones, None)
    assert not family._best_fit(points, ones, Work())[1]


def test_budgets_and_deadlines():
    class Endless(vg.Family):
        def labellings(self, X):
            return itertools.repeat([0] * len(X))

    for family, method in [(AtMost(99), "auto"), (AtMost(1), "exhaustive"), (Endless(), "auto")]:
        with pytest.raises(vg.TooLargeError):
            vg.count(family, range(40), method=method, budget=10**7)
        with pytest.raises(Stopped):
            family._count(read_points(range(20)), Work(budget=None).within(0.02), method)
    points, y = read_points(range(40)), np.arange(40) % 2 == 0
    assert not AtMost(10)._best_fit(points, y, Work(budget=10**7))[1]
    assert AtMost(3)._missing(points, Work()).sum() > 3


def test_a_hopeless_search_is_refused_long_before_the_budget_ends():
    with pytest.raises(vg.TooLargeError, match="60 distinct points"):
        vg.count(AtMost(60), range(60))


def test_the_search_below_the_pilot(monkeypatch, tmp_path):
    monkeypatch.setattr(extension_tree, "_PILOT_STEPS", 10**6)
    path = tmp_path / "count.json"
    with ThreadPoolExecutor(2) as pool:
        for options in ({"executor": pool}, {"checkpoint": path}, {"checkpoint": path}):
            assert vg.count(AtMost(2), range(12), **options) == 1 + 12 + 66
    assert len({tuple(row) for row in AtMost(2).labellings(range(12))}) == 79
    with pytest.raises(vg.CheckpointError, match="family"):
        vg.count(AtMost(3), range(12), checkpoint=path)
    search = extension_tree._Search(AtMost(2), read_points(range(12)), Work(), prunes=True)
    assert pickle.loads(pickle.dumps(search)).frontier == search.frontier


def test_identity_follows_the_parameters_and_not_their_addresses():
    def above(limit):
        return lambda x: x > limit

    def parameters():
        long = np.zeros(5000)
        other = np.where(np.arange(5000) == 2500, 1.0, 0)
        closures = above(1), above(2)
        return [1, 1.5, "1", long, other, {"a", "b"}, object(), lambda x: x < 1, *closures]

    first, second = ([AtMost(p)._identity() for p in parameters()] for _ in range(2))
    assert first == second
    assert len(set(first)) == len(first)
    assert repr(AtMost(2)) == "AtMost(ones=2)"
