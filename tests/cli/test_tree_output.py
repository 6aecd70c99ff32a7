"""The command writes a tree as a tree, with the file's names."""

from tests.cli.running import answer, run

TABLE = "age,pay,sick\n20,1,0\n20,2,0\n40,1,0\n40,2,1\n"
OPTIONS = ("-", "--label", "sick", "--family", "trees:depth=2")


def test_separate_prints_a_tree():
    lines = run("separate", *OPTIONS, stdin=TABLE).stdout.splitlines()
    assert lines[1:6] == [
        "Tree       age <= 30",
        "           |-- yes: label 0",
        "           `-- no: pay <= 1.5",
        "               |-- yes: label 0",
        "               `-- no: label 1",
    ]


def test_the_json_of_separate_and_compare_names_the_columns():
    leaves = {"below": {"label": 0}, "above": {"label": 1}}
    above = {"column": 1, "name": "pay", "threshold": "3/2"} | leaves
    tree = {"column": 0, "name": "age", "threshold": 30} | leaves | {"above": above}
    assert answer("separate", *OPTIONS, stdin=TABLE)["rule"] == {"tree": tree}
    assert answer("compare", *OPTIONS, stdin=TABLE)["rows"][0]["rule"] == {"tree": tree}


def test_a_name_cannot_control_the_terminal():
    printed = run("separate", *OPTIONS, stdin=TABLE.replace("age", "a\x1b[2Jge")).stdout
    assert "\x1b" not in printed and "a\\x1b[2Jge <= 30" in printed
