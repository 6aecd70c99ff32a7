"""Dixon's method, on systems that FLINT would otherwise solve at once."""

import numpy as np
from flint import fmpz_mat

from tests.support.samples import seeds
from vcgrowth._exact import linear_systems
from vcgrowth._exact.primes import nth_prime
from vcgrowth._work import Work


def test_dixon_solves_systems_even_where_the_first_prime_is_unlucky(monkeypatch):
    monkeypatch.setattr(linear_systems, "BRIEF_STEPS", 0)
    for seed in seeds(40):
        rng = np.random.default_rng(seed)
        order, bits = int(rng.integers(1, 7)), int(rng.choice([2, 62, 700]))
        cells = [int.from_bytes(rng.bytes(90)) % 2**bits - 1 for _ in range(order * (order + 1))]
        system = np.array(cells, dtype=object).reshape(order, -1)
        system[0] *= nth_prime(62, 0) ** (seed % 2)
        matrix, target = system[:, 1:], system[:, 0]
        if fmpz_mat(matrix.tolist()).det():
            solution, denominator = linear_systems.solve_square(matrix, target, Work())
            assert denominator > 0
            assert (matrix.dot(np.array(solution, dtype=object)) == denominator * target).all()
