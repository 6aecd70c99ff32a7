"""Tables of other libraries: their exact numbers, their ordered labels and their names."""

import pickle
from fractions import Fraction

import flint
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import vcgrowth as vg
from vcgrowth._points import read_labels, read_points


def records(columns):
    return np.rec.fromarrays([np.array(each) for each in columns.values()], names=list(columns))


TABLES = [pd.DataFrame, pl.DataFrame, pa.table, pa.RecordBatch.from_pydict, records]
H = vg.Hyperplanes()


@pytest.mark.parametrize("table", TABLES)
def test_big_integers_beside_floats_stay_exact(table):
    X = table({"n": [2**53, 2**53 + 1], "x": [0.5, 0.5]})
    assert vg.count(H, X) == 4
    assert read_points(X).names == ("n", "x")


def test_integers_of_128_bits():
    column = pl.Series([2**100, 2**100 + 1], dtype=pl.Int128)
    assert vg.count(H, column) == vg.count(H, column.to_frame()) == 4


@pytest.mark.parametrize(
    "X",
    [
        pa.table({"a": [1, 2], "b": [3, None]}),
        pl.DataFrame({"a": [1, 2], "b": [3, None]}),
        np.ma.array([(1, 3), (2, 4)], dtype="i8,i8", mask=[(0, 0), (0, 1)]),
    ],
)
def test_a_missing_cell_is_named(X):
    with pytest.raises(ValueError, match="row 1, column 1"):
        read_points(X)


def test_flint_numbers():
    cells = [[flint.fmpz(2**70), flint.fmpq(1, 3), flint.arb(0.75), flint.arb(0)]]
    assert read_points(cells).exact().tolist() == [[2**70, Fraction(1, 3), Fraction(3, 4), 0]]
    for matrix in (flint.fmpz_mat, flint.fmpq_mat):
        assert vg.count(H, matrix([[0, 0], [0, 1], [1, 0], [1, 1]])) == 14
    with pytest.raises(ValueError, match="row 0, column 0"):
        read_points([flint.arb(1) / 3])


def ordered(values, order):
    column = pd.Series(pd.Categorical(values, order, ordered=True))
    arrow = pa.array(column)
    polars = pl.Series(values, dtype=pl.Enum(order))
    return [column, column.array, column.to_frame(), arrow, pa.chunked_array([arrow]), polars]


@pytest.mark.parametrize("order", [["low", "high"], ["low", "middle", "high"]])
def test_ordered_labels_keep_their_order(order):
    for y in ordered(["high", "low", "low"], order):
        assert read_labels(y, 3).tolist() == [True, False, False]


def test_two_ordered_categories_tell_which_label_a_lone_class_is():
    for y in ordered(["high", "high"], ["low", "high"]):
        assert read_labels(y, 2).all()
    backwards = pd.Categorical([1, 0], [1, 0], ordered=True)
    assert read_labels(backwards, 2).tolist() == [False, True]
    assert read_labels(backwards.as_unordered(), 2).tolist() == [True, False]


A, B, Y = [0, 1, 2, 3], [3, 1, 2, 0], [False, False, True, True]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("family", [H, vg.Stumps(), vg.Signed(vg.Boxes()), vg.Polynomials(2)])
def test_rules_match_columns_by_name(table, family):
    X = table({"a": A, "b": B})
    for found in (vg.separate(family, X, Y), vg.best_fit(family, X, Y)):
        rule = pickle.loads(pickle.dumps(found.rule))
        assert rule.predict(table({"b": B, "note": list("wxyz"), "a": A})).tolist() == Y
        assert rule.predict(np.c_[A, B]).tolist() == Y
        with pytest.raises(ValueError, match=r"lacks the columns \['b'\]"):
            rule.predict(table({"a": A, "c": B}))


def test_the_rules_of_a_comparison_match_by_name():
    result = vg.compare([vg.Stumps()], pa.table({"a": A, "b": B}), Y, sizes=[2])
    assert result.columns == ["a", "b"]
    assert result.rows[0].rule.predict(pd.DataFrame({"b": B, "a": A})).tolist() == Y


def test_numbered_and_repeated_names():
    numbered = pd.DataFrame(np.c_[A, B])
    rule = vg.best_fit(vg.Stumps(), numbered, Y).rule
    assert rule.predict(numbered[[1, 0]]).tolist() == Y
    assert rule.predict(pd.DataFrame({"a": A, "b": B})).tolist() == Y
    with pytest.raises(ValueError, match="a name repeats"):
        rule.predict(numbered[[1, 0, 0]])
