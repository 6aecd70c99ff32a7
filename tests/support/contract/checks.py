"""One check per promise. Each takes a Case and a generator, and asserts."""

import dataclasses
import json
import math
from functools import partial

import numpy as np
import pytest

import vcgrowth as vg
from tests.support.contract.cases import METHODS
from tests.support.oracles import families as oracles
from vcgrowth._points import read_points
from vcgrowth._work import Work


def _tuple(labels):
    return tuple(map(int, labels))


def _labels(case, rng):
    """A labelling that can be produced, one a flip away from that, or any."""
    labels = np.array(sorted(case.truth)[rng.integers(len(case.truth))], dtype=bool)
    return labels ^ (rng.random(case.size) < rng.choice([0, 1 / (case.size + 1), 0.5]))


def _rows(case, rng):
    return rng.permutation(case.size)[: rng.integers(case.size + 1)]


def counts(method, case, rng):
    if method not in case.methods:
        with pytest.raises(ValueError, match=method):
            case.call(vg.count, method=method)
        return
    count = case.call(vg.count, method=method, workers=int(rng.integers(1, 3)))
    assert type(count) is int and count == len(case.truth), f"{count}, not {len(case.truth)}"


def counts_subsets(case, rng):
    size = rng.integers(case.size + 1)
    subsets = np.array([rng.permutation(case.size)[:size] for _ in range(3)], dtype=np.intp)
    found = case.family._count_subsets(read_points(case.X, case.floats), subsets, Work())
    assert found == [len(oracles.restricted(case.truth, rows)) for rows in subsets], subsets


def lists(case, rng):
    listed = case.call(vg.dichotomies)
    assert listed.dtype == bool and listed.shape == (len(case.truth), case.size)
    assert set(map(_tuple, listed)) == case.truth
    streamed = np.concatenate(list(case.call(vg.iter_dichotomies, workers=1)))
    assert streamed.dtype == np.uint8
    assert np.array_equal(streamed, np.packbits(listed, axis=1, bitorder="little"))


def separates(case, rng):
    labels = _labels(case, rng)
    result = case.call(vg.separate, labels)
    assert bool(result) == result.separable == (_tuple(labels) in case.truth), labels
    assert result.exact and result.verify(), labels
    json.dumps(result.to_dict())
    if result:
        assert np.array_equal(result.rule.predict(case.X), labels), labels
        # The same rule proves no other labelling.
        assert not case.size or not dataclasses.replace(result, _labels=~labels).verify()
        return
    rows = result.obstruction
    assert len(set(rows)) == len(rows), labels
    assert _tuple(labels[rows]) not in oracles.restricted(case.truth, rows), labels
    # Rows that are no obstruction do not pass for one.
    rows = np.sort(_rows(case, rng))
    if _tuple(labels[rows]) in oracles.restricted(case.truth, rows):
        assert not dataclasses.replace(result, obstruction=rows).verify(), (labels, rows)


def shatters(case, rng):
    result = case.call(vg.shatters)
    assert bool(result) == result.shattered == (len(case.truth) == 2**case.size)
    if result:
        assert result.missing is None
    else:
        assert len(result.missing) == case.size and _tuple(result.missing) not in case.truth


def fits(case, rng):
    labels = _labels(case, rng)
    fit = case.call(vg.best_fit, labels)
    assert fit.exact and fit.errors == oracles.least_errors(case.truth, labels), labels
    predicted = fit.rule.predict(case.X)
    assert _tuple(predicted) in case.truth and (predicted != labels).sum() == fit.errors, labels


def finds_dimension(case, rng):
    result = case.call(vg.vc_dimension, rng=rng)
    expected = oracles.vc_dimension(case.truth, case.size)
    assert result.value == len(result.rows) == len(result.witness) == expected, result
    assert len(oracles.restricted(case.truth, result.rows)) == 2**expected
    assert result.capacity is None or expected <= result.capacity


def finds_growth(case, rng):
    if not case.size:
        return bounds(case, rng)
    size = int(rng.integers(1, case.size + 1))
    curve = case.call(vg.growth_function, [size], rng=rng)
    assert curve.exact[0] and curve.counts[0] == oracles.growth(case.truth, case.size, size), size
    assert curve.counts[0] <= curve.upper[0]
    assert vg.count(case.family, curve.witnesses[0], floats=case.floats) == curve.counts[0]


def bounds(case, rng):
    on_data = case.family._upper_bound(read_points(case.X, case.floats), Work())
    anywhere = case.family.growth(case.dim)
    for size in {case.size, int(rng.integers(case.size + 1))}:
        most = oracles.growth(case.truth, case.size, size)
        assert most <= on_data(size) <= anywhere(size) <= 2**size, size


def measures_entropy(case, rng):
    """With as many samples as there are subsets, the entropy is the exact mean."""
    if not case.size:
        return bounds(case, rng)
    size = int(rng.integers(1, case.size + 1))
    curve = case.call(vg.entropy, [size], samples=math.comb(case.size, size) + 1, rng=rng)
    assert curve.mean[0] == pytest.approx(oracles.entropy(case.truth, case.size, size)), size


CHECKS = {
    **{f"count-{method}": partial(counts, method) for method in (*METHODS, "symmetry")},
    "subsets": counts_subsets,
    "list": lists,
    "separate": separates,
    "shatter": shatters,
    "fit": fits,
    "dimension": finds_dimension,
    "growth": finds_growth,
    "entropy": measures_entropy,
    "bounds": bounds,
}


def check(case, name, rng):
    """Run one check, and say on which case it failed."""
    try:
        CHECKS[name](case, rng)
    except BaseException as error:
        error.add_note(f"{name} with {case!r}")
        raise
