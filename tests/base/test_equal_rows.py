import itertools

import numpy as np
import pytest

from tests.support.samples import seeds
from vcgrowth._base import equal_rows as rows
from vcgrowth._points import Points, repeats


@pytest.mark.parametrize("colliding", [False, True])
@pytest.mark.parametrize("dtype", [np.int8, np.int64, np.float32, np.float64, object])
def test_twins_are_found_exactly_if_there_are_any(dtype, colliding, monkeypatch):
    monkeypatch.setattr(rows, "_FEW_CELLS", 0)
    if colliding:
        monkeypatch.setattr(rows, "_hashes", lambda values: np.zeros(len(values), np.uint64))
    for seed in seeds(40):
        rng = np.random.default_rng(seed)
        values = rng.integers(-1, 2, (6, 2)).astype(dtype) * rng.choice([-1, 1], (6, 2)).astype(
            dtype
        )
        for labels in (None, rng.random(6) < 0.5):
            pairs = [
                [i, j]
                for i, j in itertools.combinations(range(6), 2)
                if (values[i] == values[j]).all() and (labels is None or labels[i] != labels[j])
            ]
            twins = repeats.equal_pair(Points(values), labels)
            assert twins.tolist() in pairs if pairs else twins is None


@pytest.mark.parametrize("hashes", ["good", "weak", "crowded"])
@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, np.float64, object])
def test_rows_are_grouped_as_a_list_would_group_them(dtype, hashes, monkeypatch):
    good = rows._hashes
    if hashes == "weak":
        monkeypatch.setattr(rows, "_hashes", lambda values: good(values) & np.uint64(3 << 62))
    if hashes == "crowded":
        monkeypatch.setattr(rows, "_LEAST_TABLE_BITS", 1)
        monkeypatch.setattr(rows.row_blocks, "__defaults__", (50,))
    for seed in seeds(10):
        rng = np.random.default_rng(seed)
        shape = rng.integers(1, 400), rng.integers(1, 6)
        values = rng.integers(0, 4, shape).astype(dtype) * rng.choice([-1, 1], shape).astype(dtype)
        listed = values.tolist()
        earliest = [listed.index(row) for row in listed]
        firsts, places = rows.distinct_rows(np.asfortranarray(values) if seed % 2 else values)
        assert firsts.tolist() == sorted(set(earliest))
        assert firsts[places].tolist() == earliest
