"""One check for each promise that the library's functions make about a family."""

import dataclasses
import json
import math
import statistics
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from vcgrowth._base.types import Indices, Labels
from vcgrowth._contract.case import Case, expect, labelling
from vcgrowth._families.protocol.abilities import METHODS
from vcgrowth._measures.best_fit import best_fit
from vcgrowth._measures.count import count
from vcgrowth._measures.dichotomies import dichotomies, iter_dichotomies
from vcgrowth._measures.entropy.function import entropy
from vcgrowth._measures.growth_function.function import growth_function
from vcgrowth._measures.separate import separate
from vcgrowth._measures.shatters import shatters
from vcgrowth._measures.vc_dimension.function import vc_dimension
from vcgrowth._points.labels import pack
from vcgrowth._work import Work


def _labels(case: Case, rng: Generator) -> Labels:
    """A labelling that can be produced, one a flip away from that, or any."""
    known = sorted(case.truth) or [(0,) * case.size]
    labels = np.array(known[rng.integers(len(known))], dtype=bool)
    return labels ^ (rng.random(case.size) < rng.choice([0, 1 / (case.size + 1), 0.5]))


def _rows(case: Case, size: int, rng: Generator) -> Indices:
    return rng.permutation(case.size)[:size]


def _same(found: object, right: object, what: str) -> None:
    expect(found == right, f"{what} is {found}, not {right}")


def counts(method: str, case: Case, rng: Generator) -> None:
    if method in case.family._abilities.methods:
        found = case.call(count, method=method, workers=int(rng.integers(1, 3)))
        _same(found, len(case.truth), f"the count by {method!r}")
        expect((type(found) is int) == case.family.exact, f"the count is {found!r}")


def counts_subsets(case: Case, rng: Generator) -> None:
    size = int(rng.integers(case.size + 1))
    subsets = np.array([_rows(case, size, rng) for _ in range(3)])
    right = [len(case.on_rows(rows)) for rows in subsets]
    _same(case.trace.count_subsets(subsets, Work()), right, f"Δ of the rows {subsets.tolist()}")


def lists(case: Case, rng: Generator) -> None:
    listed = case.call(dichotomies)
    _same((listed.dtype, listed.shape), (bool, (len(case.truth), case.size)), "the list's form")
    _same(set(map(labelling, listed)), case.truth, "the list")
    streamed = np.concatenate([pack(listed[:0]), *case.call(iter_dichotomies, workers=1)])
    same = streamed.dtype == np.uint8 and np.array_equal(streamed, pack(listed))
    expect(same, "the stream differs from the list")


def separates(case: Case, rng: Generator) -> None:
    labels = _labels(case, rng)
    result, about = case.call(separate, labels), f"for the labels {labelling(labels)}"
    _same(bool(result), labelling(labels) in case.truth, f"the verdict {about}")
    expect(result.exact and result.verify(), f"the proof {about} fails")
    json.dumps(result.to_dict())
    if result:
        _same(labelling(result.rule.predict(case.X)), labelling(labels), "the rule's prediction")
        forged = dataclasses.replace(result, _labels=~labels)
        expect(not case.size or not forged.verify(), f"the rule {about} proves their complement")
        return
    rows = result.obstruction
    blocks = len(set(rows)) == len(rows) and labelling(labels[rows]) not in case.on_rows(rows)
    expect(blocks, f"the rows {rows} are no obstruction {about}")
    rows = np.sort(_rows(case, int(rng.integers(case.size + 1)), rng))
    if labelling(labels[rows]) in case.on_rows(rows):
        forged = dataclasses.replace(result, obstruction=rows)
        expect(not forged.verify(), f"the rows {rows} pass for an obstruction {about}")


def decides_shattering(case: Case, rng: Generator) -> None:
    result = case.call(shatters)
    _same(bool(result), len(case.truth) == 2**case.size, "shattered")
    _same(result.missing is None, result.shattered, "whether no labelling is missing")
    if not result:
        absent = len(result.missing) == case.size and labelling(result.missing) not in case.truth
        expect(absent, f"{result.missing} is not missing")


def fits(case: Case, rng: Generator) -> None:
    if not case.truth:
        return  # With no rule at all, `best_fit` refuses.
    labels = _labels(case, rng)
    fit, about = case.call(best_fit, labels), f"the best fit to {labelling(labels)}"
    least = min(np.count_nonzero(labels != each) for each in case.truth)
    predicted = fit.rule.predict(case.X)
    found = fit.exact, fit.errors, np.count_nonzero(predicted != labels)
    _same(found, (True, least, least), f"(exact, errors, its rule's errors) of {about}")
    expect(labelling(predicted) in case.truth, f"the rule of {about} is not the family's")


def keeps_to_theory(case: Case, rng: Generator) -> None:
    trace, dim = case.trace, case.trace.points.dim
    on_data, anywhere = trace.upper_bound(Work()), case.family.growth(dim)
    capacity = case.family.capacity(dim)
    for size in range(case.size + 1):
        most = max(case.subset_counts(size))
        within = capacity is None or size <= capacity or most < 2**size
        expect(within, f"{size} points are shattered, but capacity({dim}) is {capacity}")
        expect(
            most <= on_data(size) <= anywhere(size),
            f"{size} points have {most} labellings, but growth({dim}) gives {anywhere(size)}, "
            f"and the bound on these points is {on_data(size)}",
        )


def finds_dimension(case: Case, rng: Generator) -> None:
    result = case.call(vc_dimension, rng=rng)
    right = max(size for size in range(case.size + 1) if 2**size in case.subset_counts(size))
    found = result.value, len(result.rows), len(result.witness)
    _same(found, (right,) * 3, "(VC dimension, rows, points of the witness)")
    _same(len(case.on_rows(result.rows)), 2**right, "Δ of the witness")


def finds_growth(case: Case, rng: Generator) -> None:
    size = int(rng.integers(min(case.size, 1), case.size + 1))
    curve, right = case.call(growth_function, [size], rng=rng), max(case.subset_counts(size))
    witnessed = count(case.family, curve.witnesses[0], floats=case.floats)
    found = curve.counts[0], curve.upper[0], witnessed
    _same(found, (right,) * 3, f"(growth, its bound, Δ of its witness) at size {size}")


def measures_entropy(case: Case, rng: Generator) -> None:
    """With as many samples as there are subsets, the entropy is the exact mean."""
    size = int(rng.integers(min(case.size, 1), case.size + 1))
    found = case.call(entropy, [size], samples=math.comb(case.size, size) + 1, rng=rng).mean[0]
    right = statistics.fmean(math.log2(max(each, 1)) for each in case.subset_counts(size))
    expect(abs(found - right) < 1e-9, f"the entropy at size {size} is {found}, not {right}")


PROMISES: dict[str, Callable[[Case, Generator], None]] = {
    "theory": keeps_to_theory,
    **{f"count-{method}": partial(counts, method) for method in METHODS},
    "subsets": counts_subsets,
    "list": lists,
    "separate": separates,
    "shatter": decides_shattering,
    "fit": fits,
    "dimension": finds_dimension,
    "growth": finds_growth,
    "entropy": measures_entropy,
}
