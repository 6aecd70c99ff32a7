"""The vectors in a basis of the integer lattice that they generate, by Hermite normal forms.

That undoes any linear change of coordinates. A round takes O(n·r²) operations on integers.
"""

import math

import numpy as np

from vcgrowth._base.arrays import narrowed
from vcgrowth._base.types import Array, Integers
from vcgrowth._exact.flint_matrices import from_flint, to_flint
from vcgrowth._exact.rank import Basis, coordinates, find_basis
from vcgrowth._work import Work


class Lattice:
    """Exact facts about vectors of full rank."""

    def __init__(self, vectors: Integers, work: Work) -> None:
        self._basis: Basis = find_basis(vectors, work)
        self._numerators, self._denominator = coordinates(
            vectors, self._basis, np.arange(len(vectors)), work
        )
        self._exact = to_flint(self._numerators)

    def is_symmetry(self, permutation: Array) -> bool:
        """Whether some linear map takes each point to its image under the permutation."""
        images = permutation[::2]
        if len(np.unique(images // 2)) < len(images) or (permutation[1::2] != images ^ 1).any():
            return False
        moved = self._numerators[images // 2] * (1 - 2 * (images[:, None] % 2))
        return to_flint(moved) * self._denominator == self._exact * to_flint(
            moved[self._basis.rows]
        )

    def reduced(self, work: Work) -> Integers:
        """Coordinates in which the maximal minors have no common factor."""
        vectors, denominator = self._numerators, self._denominator
        rank = vectors.shape[1]
        while denominator > 1:
            work.check()
            remainders = vectors.astype(object) % denominator
            outside = remainders[(remainders != 0).any(axis=1)]
            spanning = [
                np.eye(rank, dtype=object) * denominator,
                outside[:: len(outside) // rank + 1],
            ]
            basis = from_flint(to_flint(narrowed(np.vstack(spanning))).hnf())[:rank]
            numerators, common = to_flint(basis.T).solve(to_flint(vectors.T)).numer_denom()
            vectors, denominator = from_flint(numerators).T, int(common)
        return vectors


def minor_bound(vectors: Integers) -> int:
    """No maximal minor is larger.

    This is Hadamard's inequality in coordinates that make Q = Σ v·vᵀ the identity: a minor's square
    is at most det Q times the product of its rows' leverages v·Q⁻¹·v. So it is the same in every
    basis of the lattice.
    """
    rank, exact = vectors.shape[1], to_flint(vectors)
    form = exact.transpose() * exact
    numerators, denominator = form.inv().numer_denom()
    leverages = (from_flint(exact * numerators).astype(object) * vectors).sum(axis=1)
    largest = math.prod(sorted(leverages.tolist())[-rank:])
    return math.isqrt(int(form.det()) * largest // int(denominator) ** rank)
