"""Signed circuits: minimal linear dependences, whose signs no w gives, and their check.

In rank r one is found among the first r + 1 vectors, in O(r³) operations.
"""

import itertools
import math
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from vcgrowth._algorithms.linear.separate.halfspaces import Halfspaces
from vcgrowth._base.arrays import narrowed
from vcgrowth._base.types import Array, Indices, Integers, Labels
from vcgrowth._exact.linear_systems import products, reduced, solve_square
from vcgrowth._exact.rank import modular_basis, to_flint
from vcgrowth._work import Work

# Up to this many cells of int64, one elimination in FLINT beats the detour through a prime.
_FEW_CELLS = 400

# Below these orders exact arithmetic is as quick; above them LAPACK would hold up Ctrl-C.
_FLOAT_ORDERS = range(16, 1500)


def first_circuit(vectors: Integers, work: Work) -> tuple[Indices, list[int]] | None:
    """Minimally dependent rows, and nonzero coefficients that cancel them, the last positive."""
    vectors = vectors[: vectors.shape[1] + 1]
    if vectors.dtype != object and 0 < vectors.size <= _FEW_CELLS:
        # FLINT's basis of the kernel comes from the echelon form, so its vectors are circuits.
        kernel, nullity = to_flint(vectors.T).nullspace()
        return _support([int(kernel[i, 0]) for i in range(len(vectors))]) if nullity else None
    work.require(2 * vectors.size * len(vectors), f"Eliminating {len(vectors)} points")
    for attempt in itertools.count():
        basis, uses = modular_basis(vectors, work, attempt)
        if basis.rank == len(vectors):
            break
        last = int(np.setdiff1d(np.arange(len(vectors)), basis.rows)[0])
        used = basis.rows[uses[:, last]]
        coefficients = _express(vectors[used], vectors[last], work, attempt)
        if coefficients is not None:
            return np.append(used, last), coefficients
    return None


def _express(rows: Integers, vector: Integers, work: Work, attempt: int) -> list[int] | None:
    """The dependence that a prime suggested, or None if that prime was unlucky."""
    if not len(rows):
        return None if vector.any() else [1]
    columns = np.arange(len(vector))
    if len(rows) < len(vector):
        columns = modular_basis(rows, work, attempt)[0].columns
    numerators, denominator = solve_square(rows[:, columns].T, -vector[columns], work)
    coefficients = [*numerators, denominator]
    unchecked = np.delete(np.vstack([rows, vector]), columns, axis=1)
    return None if any(products(unchecked.T, coefficients, work)) else coefficients


def _support(coefficients: list[int]) -> tuple[Indices, list[int]]:
    rows = [row for row, coefficient in enumerate(coefficients) if coefficient]
    sign = 1 if coefficients[rows[-1]] > 0 else -1
    return np.array(rows, dtype=np.intp), reduced([sign * coefficients[row] for row in rows])


def missing_signs(vectors: Integers, work: Work) -> Labels | None:
    """Signs that no w gives the rows, or None if the rows are independent."""
    size, width = vectors.shape
    signs = np.zeros(size, dtype=bool)
    if size > width and width in _FLOAT_ORDERS:
        image = Halfspaces(vectors[: width + 1], np.ones(width + 1, dtype=bool), work).image
        solution = proved_signs(image[:width].T, -image[width])
        if solution is not None:
            signs[: width + 1] = [*solution, True]
            return signs
    circuit = first_circuit(vectors, work)
    if circuit is None:
        return None
    signs[circuit[0]] = [coefficient > 0 for coefficient in circuit[1]]
    return signs


def proved_signs(matrix: Array, target: Array) -> Labels | None:
    """Where the solution of M·x = b is positive, if floating point can prove all its signs.

    Entries are at most 1, and stand for numbers within 2^-52. Take maximum norms, any R and any y.
    If |I − R·M| ≤ ½, then M is invertible and |x − y| ≤ 2·|R|·|b − M·y|. Each product below is off
    by at most `rounding` times the sum of the sizes of its factors from R or y. The tests keep a
    factor of 2 in hand for their own rounding.
    """
    order = len(matrix)
    rounding = (order + 4) * 2.0**-52
    with np.errstate(all="ignore"):
        try:
            inverse = np.linalg.inv(matrix)
        except np.linalg.LinAlgError:
            return None
        solution, norm = inverse @ target, np.abs(inverse).sum(axis=1).max()
        solution += inverse @ (target - matrix @ solution)
        defect = np.abs(np.eye(order) - inverse @ matrix).sum(axis=1).max()
        residual = np.abs(target - matrix @ solution).max()
        residual += rounding * (np.abs(solution).sum() + 1)
        invertible = defect + order * rounding * norm <= 0.25
        proved = invertible and np.abs(solution).min() > 4 * norm * residual
    return solution > 0 if proved else None


def refutes(vectors: Array, labels: Labels, multipliers: Any = None) -> bool:
    """Whether it is proved that no w has w·v > 0 on the rows labelled 1, and < 0 on the others.

    The rows hold int and Fraction. The proof is a dependence of the signed rows, checked in
    plain integers. If `multipliers` is not one, elimination looks for one. It is sure to
    find it if there are at most rank + 2 rows.
    """
    if not len(vectors):
        return False
    scales = [math.lcm(*(value.denominator for value in row)) for row in vectors]
    signed = [
        [(1 if label else -1) * x.numerator * (scale // x.denominator) for x in row]
        for row, scale, label in zip(vectors.tolist(), scales, labels, strict=True)
    ]
    if isinstance(multipliers, list) and len(multipliers) == len(signed):
        common = math.lcm(*scales)
        if _cancels(signed, [m * (common // s) for m, s in zip(multipliers, scales, strict=True)]):
            return True
    attempts = itertools.islice(_circuits(narrowed(signed)), len(signed[0]) + 50)
    return any(_cancels([signed[row] for row in rows], factors) for rows, factors in attempts)


def _circuits(vectors: Integers) -> Iterator[tuple[Indices, list[int]]]:
    """Circuits, among which is a positive one if there is any.

    Given a positive dependence and a circuit of mixed signs, take a multiple of the circuit away
    until a coefficient reaches zero. So one can do without some row of either sign in the circuit.
    """
    pending = [np.arange(len(vectors))]
    while pending:
        rows = pending.pop()
        circuit = first_circuit(vectors[rows[: vectors.shape[1] + 1]], Work(budget=None))
        if circuit is not None:
            places, factors = circuit
            yield rows[places], factors
            alike = places[[(coefficient > 0) == (factors[0] > 0) for coefficient in factors]]
            pending += [np.delete(rows, place) for place in alike[::-1]]


def _cancels(rows: list[list[int]], multipliers: list[Any]) -> bool:
    if not all(type(m) is int and m >= 0 for m in multipliers) or not any(multipliers):
        return False
    return not any(sum(map(operator.mul, multipliers, c)) for c in zip(*rows, strict=True))
