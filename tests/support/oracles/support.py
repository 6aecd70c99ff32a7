"""Support sets by their definitions, and the binomial and support bounds as they are printed."""

import itertools
import math
from fractions import Fraction

from tests.support.oracles.bounds import mp
from tests.support.oracles.linear import dot, solve


def binomial_tail(errors, size, chance):
    top, bottom = Fraction(chance).as_integer_ratio()
    ways = (math.comb(size, i) * top**i * (bottom - top) ** (size - i) for i in range(errors + 1))
    return Fraction(sum(ways), bottom**size)


def refutes(risk, support, conflicts, size, eta):
    """Whether the support bound rules this risk out."""
    harmonic = sum(Fraction(1, n) for n in range(1, size + 1))
    weight = 1 - binomial_tail(support - 1, size, risk)
    weight /= harmonic * support * math.comb(size, support) * Fraction(risk) ** support
    return binomial_tail(conflicts, size - support, risk) <= Fraction(eta) * weight


def rademacher_excess(agreement, size, eta):
    """What the bound adds to the error rate, if E max Σ σ·h is at most `agreement`."""
    z, c = mp.mpf(agreement), mp.log(10 / mp.mpf(eta))
    gap = min(c + mp.sqrt(c * c + 2 * c * z), mp.sqrt(size * c / 2))
    return (z + gap) / size + mp.sqrt(mp.log(1.25 / mp.mpf(eta)) / (2 * size))


def shortest(rows):
    """The shortest w with w·g ≥ 1 on the rows, by trying every set of active rows; or None."""
    for size in range(1, len(rows[0]) + 1):
        for active in itertools.combinations(rows, size):
            multipliers = solve([[*(dot(a, b) for b in active), 1] for a in active])
            if multipliers is not None and min(multipliers) >= 0:
                weights = [dot(multipliers, column) for column in zip(*active, strict=True)]
                if all(dot(weights, row) >= 1 for row in rows):
                    return weights
    return None


def box_conflicts(support):
    """For (point, label) pairs: None if they are no support set, else a test for a conflict."""
    sides = [(min(column), max(column)) for column in zip(*(x for x, _ in support), strict=True)]

    def conflicts(x, label):
        pairs = list(zip(x, sides, strict=True))
        if label:
            return not all(low < a < high for a, (low, high) in pairs)
        return all(low <= a <= high for a, (low, high) in pairs)

    return conflicts if all(label and conflicts(x, label) for x, label in support) else None


def interval_conflicts(support):
    values = sorted({(x, label) for (x,), label in support})
    runs = [[x for x, _ in run] for _, run in itertools.groupby(values, key=lambda pair: pair[1])]
    ones, zeros = runs[::2], runs[1::2]
    if len(dict(values)) < len(values) or not (values[0][1] and values[-1][1]):
        return None
    if any(len(run) > 2 for run in ones) or any(len(run) > 1 for run in zeros):
        return None
    reaches = [(run[0], end[-1]) for run, end in zip(ones, [*zeros, ones[-1]], strict=True)]

    def conflicts(x, label):
        if label:
            return not any(run[0] < x[0] < run[-1] for run in ones)
        return any(low <= x[0] <= high for low, high in reaches)

    return conflicts


def threshold_conflicts(support):
    if len(set(support)) > 1:
        return None
    (cut, below) = support[0]
    return lambda x, label: x >= cut if label == below else x <= cut
