"""Every family keeps every promise. The differential test runs the same for longer."""

import functools

import numpy as np
import pytest

from tests.support.contract.cases import KINDS
from tests.support.contract.checks import CHECKS, check
from tests.support.differential import main
from tests.support.samples import seeds


@functools.cache
def cases(kind):
    drawn = [KINDS[kind](np.random.default_rng(seed), 7) for seed in seeds(16)]
    rng = np.random.default_rng(0)
    empty = next(case for case in iter(lambda: KINDS[kind](rng, 1), None) if not case.size)
    return [empty, *drawn]


@pytest.mark.parametrize("name", CHECKS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_family_keeps_the_contract(kind, name, instructions):
    for seed, case in enumerate(cases(kind)):
        check(case, name, np.random.default_rng(seed))


def test_the_differential_test_passes_a_short_run(capsys):
    assert main(["--cases", "100", "--seed", "7", "--workers", "1"]) == 0
    assert "100 cases, 0 failed" in capsys.readouterr().out


def test_the_differential_test_names_a_failing_seed(monkeypatch, capsys):
    monkeypatch.setitem(CHECKS, "list", lambda case, rng: 1 / 0)
    assert main(["--cases", "2", "--seed", "5", "--workers", "1", "--check", "list"]) == 1
    printed = capsys.readouterr().out
    assert "--cases 1 --seed 6 --check list" in printed and "ZeroDivisionError" in printed
