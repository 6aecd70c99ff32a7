"""What `vcgrowth separate` says about quasi-complete separation, and about wide tables."""

import numpy as np

from tests.cli.running import IRIS, answer, csv_of, run

CLINIC = (IRIS.with_name("clinic.csv"), "--label", "ill", "--categorical", "onehot")


def test_a_category_is_blamed_by_name():
    found = answer("separate", *CLINIC)
    assert (found["separable"], found["kind"], found["verified"]) == (False, "quasi", True)
    assert found["responsible_names"] == ["ward=east"]
    assert found["columns"][found["responsible"][0]] == "ward=east"
    assert (found["on_plane"], found["plane_lines"]) == ([*range(6)], [*range(2, 8)])


def test_lines_are_those_of_the_file_after_rows_were_dropped():
    table = "marker,ill\n?,1\n0,0\n1,1\n0,1\n"
    found = answer("separate", "-", "--label", "ill", "--missing", "drop", stdin=table)
    assert (found["on_plane"], found["plane_lines"]) == ([0, 2], [3, 5])


def test_each_class_has_its_kind():
    table, options = "x,c\n0,a\n1,b\n2,b\n2,c\n3,c\n", ("separate", "-", "--label", "c")
    classes = answer(*options, stdin=table)["classes"]
    assert [each["kind"] for each in classes] == ["complete", "overlap", "quasi"]
    assert "quasi-complete separation for c" in run(*options, stdin=table).stdout


def test_other_families_have_none():
    assert answer("separate", *CLINIC, "--family", "stumps")["kind"] is None
    assert "Kind" not in run("separate", *CLINIC, "--family", "stumps").stdout


def test_the_no_stands_when_the_budget_ends_before_the_kind():
    X = np.random.default_rng(0).normal(size=(300, 20))
    X[1] = X[0]
    table = csv_of(np.column_stack([X, np.arange(300) % 2]).tolist())
    result = run("separate", "-", "--label", 21, "--budget", 1000, stdin=table)
    assert result.stdout.split()[:5] == ["Separable", "no", "Kind", "not", "known"]


def test_a_wide_table_gets_a_short_answer(tmp_path):
    X = np.random.default_rng(0).integers(3, size=(8, 120_000), dtype=np.int8)
    X[:, 0] = np.arange(8) % 2
    np.save(tmp_path / "wide.npy", X)
    printed = run("separate", tmp_path / "wide.npy", "--label", 1).stdout
    assert printed.split()[:2] == ["Separable", "yes"]
    assert len(printed) < 1000
