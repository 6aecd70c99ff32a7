"""The bounds as they are printed, in 100 digits or in exact fractions."""

import math
from fractions import Fraction

import mpmath

mp = mpmath.mp.clone()
mp.dps = 100


def epsilon(method, size, eta, growth, capacity=None):
    l, eta, ln, sqrt = mp.mpf(size), mp.mpf(eta), mp.log, mp.sqrt

    def fixed_point(step):
        value = mp.mpf(1)
        for _ in range(150):
            value = step(value)
        return value

    match method:
        case "hoeffding":
            return sqrt(ln(2 * growth(size) / eta) / (2 * l))
        case "bernstein":
            level = ln(2 * growth(size) / eta)
            t = fixed_point(lambda t: sqrt(2 * level * (1 + 2 * t / sqrt(l) / 3)))
            return t / 2 / sqrt(l)
        case "vc":
            return sqrt(4 * ln(3 * growth(2 * size) / eta) / (l - 1))
        case "vc-capacity":
            factor = 4.5 * (2 * l) ** capacity / mp.factorial(capacity)
            return sqrt(4 * ln(factor / eta) / (l - 1))
        case "vc-closed":
            return 2 * sqrt((capacity * (ln(2 * l / capacity) + 1) - ln(eta / 5)) / (l - 1))
        case "vc-short":
            short = sqrt((capacity * (ln(2 * l / capacity) + 1) - ln(eta / 5)) / (l - 1))
            return max(short, epsilon("vapnik", size, eta, growth))
        case "vc-1971":
            return sqrt(8 / l * ln(4 * growth(2 * size) / eta))
        case "vapnik":
            return 1 / l + sqrt(ln(4 * growth(2 * size) / eta) / l)
        case "rademacher":
            return sqrt(2 * ln(2 * l * growth(size)) / l) + sqrt(2 / l * ln(1 / eta)) + 1 / l
        case "parrondo":
            level = ln(6 * growth(2 * size) / eta)
            return fixed_point(lambda e: sqrt((2 * e + level) / l))
        case "devroye":
            level = ln(4 * growth(size**2) / eta)
            return fixed_point(lambda e: sqrt((4 * e * (1 + e) + level) / (2 * l)))
    raise ValueError(method)


def hypergeometric_tail(errors, size, marked, total):
    ways = (math.comb(marked, j) * math.comb(total - marked, size - j) for j in range(errors + 1))
    return Fraction(sum(ways), math.comb(total, size))


def hypergeometric_risk(errors, size, eta, growth, ghost):
    if errors == size:
        return Fraction(1)
    total = size + ghost
    threshold = Fraction(eta) / (4 * growth(total))
    marked = next(
        marked
        for marked in range(total + 1)
        if hypergeometric_tail(errors, size, marked, total) <= threshold
    )
    return Fraction(max(1, marked - 1 - errors), ghost)


def best_hypergeometric_risk(size, eta, growth, most_ghost):
    """The least bound without errors over all ghost sizes, in integers."""
    best, marked, eta = Fraction(1), 0, Fraction(eta)
    for ghost in range(1, most_ghost + 1):
        total = size + ghost
        allowed = eta * math.comb(total, size) / (4 * growth(total))
        while marked and math.comb(total - marked + 1, size) <= allowed:
            marked -= 1
        while math.comb(total - marked, size) > allowed:
            marked += 1
        best = min(best, Fraction(max(1, marked - 1), ghost))
    return best
