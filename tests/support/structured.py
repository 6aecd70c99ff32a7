"""Sets of vectors with an order of low width, ways to hide it, and a sweep of any set."""

import numpy as np

from vcgrowth._algorithms.linear.frontier.preparation import prepare_sweep
from vcgrowth._work import Work


def any_sweep(vectors, q=-1):
    """For nonzero vectors of full rank, however wide."""
    return prepare_sweep(vectors, q, len(vectors), lambda _: 0, Work())


def count_by_sweep(vectors):
    sweep = any_sweep(vectors)
    sweep.run(Work())
    return abs(sweep.value)


def graph(edges):
    """The vectors e_i − e_j."""
    edges = np.array(edges)
    vectors = np.zeros((len(edges), edges.max() + 1), dtype=np.int64)
    vectors[np.arange(len(edges))[:, None], edges] = 1, -1
    return vectors


def grid_graph(height, length, *, cylinder=False):
    at = np.arange(height * length).reshape(height, length)
    around = np.vstack([at, at[:1]]) if cylinder else at
    pairs = (at[:, :-1], at[:, 1:]), (around[:-1], around[1:])
    return graph([edge for a, b in pairs for edge in zip(a.flat, b.flat, strict=True)])


def wheel(spokes):
    return graph([(i, j) for i in range(spokes) for j in (spokes, (i + 1) % spokes)])


def series_parallel(rng, size):
    edges, vertices = [(0, 1), (1, 2), (2, 0)], 3
    while len(edges) < size:
        a, b = edges.pop(rng.integers(len(edges)))
        edges += [(a, vertices), (vertices, b)] + [(a, b)] * (rng.random() < 0.7)
        vertices += 1
    return graph(edges)


def banded(rng, size, rank, band, entries=(-1, 1)):
    vectors = np.zeros((size, rank), dtype=np.int64)
    for index, row in enumerate(vectors):
        start = index * (rank - band + 1) // size
        row[start : start + band] = rng.choice(entries, band)
    return vectors


def one_hot(rng, size, levels, columns):
    """Categorical columns whose levels have equally many rows."""
    identity = np.eye(levels, dtype=np.int64)
    return np.hstack([identity[rng.permutation(size) % levels] for _ in range(columns)])


def disguised(rng, vectors):
    """The same matroid: shuffled and scaled rows, a dense basis, and dependent columns."""
    size, width = vectors.shape
    while np.linalg.matrix_rank(basis := rng.integers(-9, 10, (width, width + 3))) < width:
        pass
    return rng.permutation(vectors) @ basis * rng.choice([-7, -2, 1, 3, 10], (size, 1))
