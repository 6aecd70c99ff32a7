"""The warning comes when an answer rests on rounding, and otherwise never."""

import itertools
import pickle
import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import vcgrowth as vg
from tests.cli.running import csv_of, run
from tests.support.samples import grid, iris, seeds
from vcgrowth._families.protocol.family import trace_for
from vcgrowth._rounding import warn_about_counts

H = vg.Hyperplanes()
TYPES = [np.float32, np.float64]
ARANGE = np.array(list(itertools.product(np.arange(0, 1, 0.1), repeat=2)))
# On a line but for rounding.
THIRDS = np.array([[0, 0], [1 / 3, 1], [1, 3]])


def caught(function, *arguments, **options):
    with warnings.catch_warnings(record=True, action="always") as all_warnings:
        function(*arguments, **options)
    return [each for each in all_warnings if each.category is vg.RoundingWarning]


def said(function, *arguments, **options):
    """The text of the one warning, or "" if there is none."""
    found = caught(function, *arguments, **options)
    assert len(found) <= 1
    return str(found[0].message) if found else ""


def about_counts(X, family=H, floats="auto"):
    """What a count would say, without the count."""
    return said(warn_about_counts, trace_for(family, X, floats), X)


def standardised(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def low_rank(rng, rows, rank, columns, dtype):
    factors = rng.normal(size=(rows, rank)), rng.normal(size=(rank, columns))
    return factors[0].astype(dtype) @ factors[1].astype(dtype)


def circle(size):
    angles = np.random.default_rng(0).uniform(0, 7, size)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def test_the_arange_grid_warns_and_its_cure_gives_the_count_that_was_meant():
    with pytest.warns(vg.RoundingWarning, match=r"columns 0, 1 of X.*round\(14\)"):
        assert vg.count(H, ARANGE) == 8030
    with warnings.catch_warnings(action="error"):
        assert vg.count(H, ARANGE.astype(float).round(14)) == 6214


NOISY = {
    "linspace": (np.linspace(0, 1, 8)[grid(8, 2)], "grid"),
    "long linspace": (np.linspace([-3, 0], [5, 1], 5000), "grid"),
    "thirds": (grid(5, 2) / 3, "grid"),
    "float32 thirds": ((grid(6, 2) / 3).astype(np.float32), "grid"),
    "thirds with 14 digits": ((grid(5, 2) / 3).round(14), "grid"),
    "multiples of pi": (grid(14, 2) * np.pi, "grid"),
    "running sums": (np.cumsum(np.full((900, 2), 0.1), axis=0), "grid"),
    "standardised": (standardised(iris()), "grid"),
    "standardised float32": (standardised(iris().astype(np.float32)), "grid"),
    "standardised far from 0": (standardised((iris() + 1000).round(1)), "grid"),
    "scaled": (iris() * 2.54, "decimals"),
    "widened": (iris().astype(np.float32).astype(float), "widened"),
    "one long value": (np.vstack([iris(), iris().mean(axis=0)]), 'floats="decimal"'),
}


@pytest.mark.parametrize("name", NOISY)
def test_columns_near_simpler_numbers_warn(name):
    X, word = NOISY[name]
    assert word in about_counts(X)


def test_decimals_read_as_binary_name_the_option():
    assert 'floats="decimal"' in about_counts(iris(), floats="binary")
    assert "round(" in about_counts(ARANGE, floats="decimal")


def test_only_the_columns_at_fault_are_named():
    frame = pd.DataFrame({"a": np.arange(20.0) % 7, "b": np.arange(20) / 3})
    frame["c"] = np.random.default_rng(0).random(20)
    assert "column 'b' of X" in about_counts(frame)
    X = np.random.default_rng(0).normal(size=(200, 5))
    X[:, 4] = X[:, 1] + X[:, 2]
    assert "columns 1, 2, 4 of X" in about_counts(X)


DRAWS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "uniform": lambda rng, shape: rng.random(shape),
    "heavy tails": lambda rng, shape: rng.lognormal(0, 4, shape),
    "far from 0": lambda rng, shape: rng.normal(30, 1, shape),
    "scales": lambda rng, shape: rng.normal(size=shape) * 10.0 ** rng.integers(-12, 13, shape[1]),
    "decimals": lambda rng, shape: rng.normal(size=shape).round(rng.integers(5)),
    "binary fractions": lambda rng, shape: rng.integers(-999, 999, shape) / 2 ** rng.integers(40),
    "repeated column": lambda rng, shape: rng.normal(size=shape)[:, [0, *range(shape[1])]],
    "repeated rows": lambda rng, shape: rng.normal(size=shape).repeat(2, axis=0),
}


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("name", DRAWS)
def test_ordinary_floats_are_silent(name, dtype):
    for seed in seeds(40):
        rng = np.random.default_rng(seed)
        shape = rng.choice([2, 3, 4, 5, 8, 30, 300]), rng.choice([1, 2, 3, 6])
        X = DRAWS[name](rng, shape).astype(dtype)
        for family in (H, vg.Stumps(), vg.Balls(), vg.Polynomials(2)):
            assert not about_counts(X, family), (seed, family)


def test_exact_numbers_are_silent():
    stamps = (1.7e9 + grid(5, 2) / 1000).round(3)
    thirds = grid(4, 2) * Fraction(1, 3)
    extremes = [[5e-324, 1e308], [0, -1e308], [1e-310, 3.0], [2e-310, 1.0]]
    for X in (iris(), iris().astype(np.float32), grid(9, 2) / 8, stamps, thirds, extremes):
        assert not about_counts(X)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("rows", [20, 200, 3000])
def test_a_numerical_rank_below_the_exact_one_warns(rows, dtype):
    X = low_rank(np.random.default_rng(0), rows, 3, 50, dtype)
    text = said(vg.vc_dimension, H, X)
    assert "numerical rank is 3" in text and "PCA" in text
    assert not said(vg.vc_dimension, H, X[:, :3])
    assert not said(vg.shatters, H, X[:4]) and said(vg.shatters, H, X[:5])


def test_one_row_that_breaks_a_dependence_makes_the_rank_honest():
    X = low_rank(np.random.default_rng(0), 3000, 3, 4, np.float64)
    X[1234, 0] += 1
    assert not said(vg.vc_dimension, H, X)


def test_points_nearly_on_a_circle_matter_to_curved_families_only():
    assert "sphere" in about_counts(circle(30), vg.Balls())
    assert "degree" in said(vg.vc_dimension, vg.Polynomials(2), circle(30))
    assert not about_counts(circle(30)) and not said(vg.vc_dimension, vg.Balls(), circle(30))


@pytest.mark.parametrize("family", [vg.Stumps(), vg.Boxes(), vg.Signed(vg.Boxes())])
def test_families_that_see_order_mind_only_nearly_equal_values(family):
    assert not about_counts(ARANGE, family)
    X = [[0.3, 1], [0.1 + 0.2, 1], [0.7, 1]]
    assert "column 0 of X" in said(vg.count, family, X)
    assert said(vg.separate, family, X, [1, 0, 0]) and said(vg.shatters, family, X[:2])
    assert not said(vg.separate, family, X, [1, 1, 0])


def test_on_a_line_only_order_matters():
    assert not about_counts(np.linspace(0, 1, 30))
    assert about_counts([-1, 0, 0.1 + 0.2 - 0.3, 0.5, 2, 3], vg.Thresholds())
    assert not said(vg.vc_dimension, vg.Thresholds(two_sided=True), [0.3, 0.1 + 0.2, 1])


@pytest.mark.parametrize("function", [vg.separate, vg.best_fit])
@pytest.mark.parametrize("family", [H, vg.Signed(H), vg.Balls()])
def test_a_rule_warns_only_without_a_margin(function, family):
    assert said(function, family, THIRDS, [0, 1, 0] if family != vg.Balls() else [1, 0, 1])
    assert not said(function, family, ARANGE, ARANGE.sum(axis=1) > 0.75)


def test_refutations_and_a_robust_dimension_are_silent():
    assert not said(vg.separate, H, ARANGE, np.arange(100) % 2)
    assert not said(vg.shatters, H, ARANGE) and not said(vg.vc_dimension, H, ARANGE)


@pytest.mark.parametrize("dtype", TYPES)
def test_a_separator_that_needs_a_direction_of_noise_warns(dtype):
    rng = np.random.default_rng(0)
    X = low_rank(rng, 40, 3, 50, dtype)
    assert "PCA" in said(vg.separate, H, X, rng.random(40) < 0.5)
    assert not said(vg.separate, H, X, X[:, 0] > 0)


@pytest.mark.parametrize("dtype", TYPES)
def test_a_separator_that_needs_a_column_of_noise_warns(dtype):
    X = np.random.default_rng(0).normal(size=(60, 8))
    X[:, 0] += 3 * np.sign(X[:, 0])
    X = (X * [1, 1, 1e-33, 1, 1, 1e-33, 1, 1]).astype(dtype)
    assert "columns 2, 5 of X" in said(vg.separate, H, X, X[:, 2] > 0)
    assert not said(vg.separate, H, X, X[:, 0] > 0)


SMALL = np.linspace(0, 1, 7)[grid(7, 2)][::3]
CALLS = {
    "count": lambda: vg.count(H, SMALL),
    "estimate_count": lambda: vg.estimate_count(H, SMALL, samples=100, rng=0),
    "dichotomies": lambda: vg.dichotomies(H, SMALL),
    "iter_dichotomies": lambda: list(vg.iter_dichotomies(H, SMALL)),
    "separate": lambda: vg.separate(H, THIRDS, [0, 1, 0]),
    "best_fit": lambda: vg.best_fit(H, THIRDS, [0, 1, 0]),
    "shatters": lambda: vg.shatters(H, THIRDS),
    "vc_dimension": lambda: vg.vc_dimension(H, THIRDS),
    "growth_function": lambda: vg.growth_function(H, SMALL, [3, 4], rng=0),
    "entropy": lambda: vg.entropy(H, SMALL, [4], samples=5, rng=0),
    "fit_share": lambda: vg.fit_share(H, SMALL, [4], samples=5, rng=0),
    "complexity": lambda: vg.rademacher(H, SMALL, [4], samples=2, rng=0),
    "deviation": lambda: vg.deviation(H, SMALL, np.arange(len(SMALL)) % 2, [4], samples=2, rng=0),
    "effective": lambda: vg.effective_vc_dimension(H, SMALL, [2, 4], samples=3, rng=0),
    "compare": lambda: vg.compare([H, vg.Balls(), vg.Thresholds()], SMALL, sizes=[3]),
    "rademacher": lambda: vg.bounds.risk_from_rademacher(H, SMALL, errors=0, eta=0.1, rng=0),
}


@pytest.mark.parametrize("name", CALLS)
def test_each_function_warns_once_at_the_callers_line(name):
    (found,) = caught(CALLS[name])
    assert (found.filename, found.lineno) == (__file__, CALLS[name].__code__.co_firstlineno)


def test_calls_from_a_users_family_add_no_warning():
    class Planes(vg.Family):
        def realises(self, X, y):
            return bool(vg.separate(H, X.astype(float), y))

    assert len(caught(vg.count, Planes(), THIRDS)) == 1


def test_the_warning_is_a_public_user_warning():
    copy = pickle.loads(pickle.dumps(vg.RoundingWarning("text")))
    assert isinstance(copy, UserWarning) and type(copy).__module__ == "vcgrowth"


def test_the_command_gives_one_note_in_its_own_words():
    table = "y,a,b\n" + csv_of([[i % 2, *row] for i, row in enumerate(ARANGE[:25].tolist())])
    result = run("count", "-", "--label", "y", "--check", stdin=table)
    assert result.exit_code == 0 and result.stderr.count("rests on their rounding") == 1
    assert "column b," in result.stderr and "to 14 decimal places" in result.stderr
    result = run("count", "-", "--floats", "binary", stdin=csv_of(iris()[:20].tolist()))
    assert "--floats decimal" in result.stderr and " X" not in result.stderr
