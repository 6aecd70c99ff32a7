"""vcgrowth certify."""

from fractions import Fraction

import numpy as np
import pytest

import vcgrowth as vg
from tests.cli.running import IRIS, answer, csv_of, refusal, run
from tests.support.samples import iris

SETOSA = ("certify", IRIS, "--label", "species", "--positive", "setosa")
CODED = ("certify", "-", "--label", "y", "--categorical", "onehot", "--seed", 0)


def wards(rare=None):
    """40 rows in two wards, and the rows in `rare` in wards of their own."""
    names = dict(enumerate(["north", "south"] * 20)) | (rare or {})
    return "age,ward,y\n" + csv_of([20 + 7 * i % 31, names[i], i % 2] for i in range(40))


@pytest.mark.parametrize("method", ["auto", "growth", "support", "holdout"])
def test_the_command_agrees_with_the_library(method):
    found = answer(*SETOSA, "--method", method, "--eta", 0.1, "--seed", 4)
    expected = vg.certify(vg.Hyperplanes(), iris(), np.arange(150) < 50, 0.1, method, rng=4)
    assert found.items() >= expected.to_dict().items()
    for rows, lines in (("support", "support_lines"), ("held_out", "held_out_lines")):
        assert found[lines] == (found[rows] and [row + 2 for row in found[rows]])


def test_a_long_rule_is_rounded_for_reading_only():
    X = np.random.default_rng(0).normal(size=(40, 3))
    table = csv_of([*x, int(x[0] > 0)] for x in X.tolist())
    options = ("certify", "-", "--label", 4, "--method", "support")
    printed = run(*options, stdin=table).stdout
    bias = Fraction(answer(*options, stdin=table)["rule"]["bias"])
    shown = next(line.split()[1] for line in printed.splitlines() if line.startswith("Bias"))
    assert "rounded here" in printed
    assert 0 < abs(Fraction(shown) / bias - 1) < 1e-11


@pytest.mark.parametrize(
    ("family", "methods"),
    [("hyperplanes", ["holdout", "support"]), ("balls", ["holdout"]), ("boxes", ["holdout"])],
)
def test_categories_of_the_sample_rule_out_what_needs_a_fixed_family(family, methods):
    assert list(answer(*CODED, "--family", family, stdin=wards())["spent"]) == methods
    assert "categories" in refusal(*CODED, "--method", "growth", stdin=wards())


@pytest.mark.parametrize("family", ["hyperplanes", "balls", "stumps"])
def test_a_category_of_held_out_rows_does_not_reach_the_fit(family):
    options = (*CODED, "--method", "holdout", "--family", family)
    first = answer(*options, stdin=wards())
    second = answer(*options, stdin=wards({first["held_out"][0]: "east"}))
    assert "ward=east" in second["columns"]
    assert (second["rule"], second["rule_columns"]) == (first["rule"], first["columns"])


def test_a_category_outside_the_support_has_no_weight():
    found = answer(*CODED, "--method", "support", stdin=wards({7: "west"}) + "900,east,0\n")
    used = {name for name, w in zip(found["columns"], found["rule"]["weights"], strict=True) if w}
    assert ("ward=west" in used) == (7 in found["support"])
    assert ("ward=east" in used) == (40 in found["support"])


def test_a_model_by_name():
    found = answer(*SETOSA, "--family", "sklearn:svm.SVC:C=10", "--seed", 0)
    assert (found["spent"], found["held_out_errors"]) == ({"holdout": 0.05}, 0)
