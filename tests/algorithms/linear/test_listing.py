"""The listing of chambers, in each of its kinds of arithmetic."""

import numpy as np
import pytest

import vcgrowth as vg
from tests.support import samples
from tests.support.oracles import linear
from vcgrowth._algorithms.linear.listing import chambers as listing
from vcgrowth._base.arrays import narrowed
from vcgrowth._points.labels import unpack
from vcgrowth._work import Work


def rows_of(vectors):
    return np.concatenate(list(listing.iter_chambers(narrowed(vectors), Work())))


@pytest.mark.parametrize("bits", [7, 10, 11, 12, 13, 17, 24, 25, 26, 27, 53, 63, 64, 330])
def test_nearly_tied_ratios_at_the_edge_of_each_arithmetic(bits, instructions):
    for seed in samples.seeds(4):
        rng, rank = np.random.default_rng(seed), 2 + seed % 3
        near = rng.integers(-3, 4, (5, rank)).astype(object) + 2**bits
        vectors = [*np.eye(rank, dtype=int).tolist(), *near.tolist()]
        found = sorted(map(tuple, unpack(rows_of(vectors), len(vectors)).tolist()))
        assert found == sorted(linear.chambers(vectors)), seed


@pytest.mark.parametrize(
    ("size", "rank"), [(13, 8), (33, 4), (64, 3), (65, 3), (129, 3), (256, 3), (257, 3), (900, 2)]
)
def test_small_and_wide_arithmetic_list_the_same_rows(size, rank, instructions):
    for seed in samples.seeds(1):
        rng = np.random.default_rng(seed)
        vectors = rng.integers(-5, 6, (size, rank))
        vectors[~vectors.any(axis=1)] = 1
        scales = np.array([3**80 + int(x) for x in rng.integers(99, size=rank)], dtype=object)
        small, wide = (sorted(map(bytes, rows_of(v))) for v in (vectors, vectors * scales))
        assert small == wide
        assert (
            len(set(small)) == len(small) == vg.count(vg.Hyperplanes(through_origin=True), vectors)
        )


def test_a_kept_view_is_never_overwritten(monkeypatch):
    vectors = np.column_stack([np.ones(32, dtype=int), samples.grid(2, 5)])
    whole = rows_of(vectors)
    monkeypatch.setattr(listing, "_CHUNK_BYTES", 4000)
    kept, start = {}, 0
    for index, chunk in enumerate(listing.iter_chambers(vectors, Work())):
        if index % 3 == 0:
            kept[start] = chunk[0]
        start += len(chunk)
    assert len(kept) > 10
    assert all(np.array_equal(row, whole[place]) for place, row in kept.items())
