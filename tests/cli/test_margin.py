import pytest

from tests.cli.running import answer, run
from tests.support.samples import IRIS_CSV

AND = "x,y,label\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n"


def test_the_square_is_exact():
    found = answer("margin", "-", "--label", "label", stdin=AND)
    assert (found["squared"], found["support"], found["lines"]) == ("1/8", [1, 2, 3], [3, 4, 5])
    assert found["low"] <= found["value"] == pytest.approx(8**-0.5)
    assert "1/8" in run("margin", "-", "--label", "label", stdin=AND).stdout


def test_through_the_origin():
    text = "x,label\n-3,0\n1,1\n"
    found = [
        answer("margin", "-", "--label", 2, *more, stdin=text)
        for more in ([], ["--through-origin"])
    ]
    assert [each["value"] for each in found] == [2, 1]


def test_overlap_and_one_class():
    overlap = run("margin", IRIS_CSV, "--label", "species", "--positive", "versicolor").stdout
    assert "0, since no plane separates" in overlap
    assert "infinite" in run("margin", "-", "--label", 2, stdin="x,y\n1,1\n2,1\n").stdout


def test_a_count_with_a_margin_gives_no_bound():
    family = "margin-hyperplanes:margin=0.3"
    found = answer("bound", "-", "--label", "label", "--family", family, stdin=AND)
    assert (found["count"], found["errors"], found["risk_from_count"]) == (14, 0, None)


def test_a_family_without_a_rule_has_an_empty_list_and_no_logarithm():
    arguments = ("-", "--family", "margin-hyperplanes(margin=9,through_origin=true)")
    found = answer("list", *arguments, stdin="1,2\n3,4\n")
    assert (found["dichotomies"], found["count"], found["points"]) == ([], 0, 2)
    assert "log2" not in run("count", *arguments, stdin="1,2\n3,4\n").stdout
