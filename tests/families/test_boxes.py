import itertools
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

import vcgrowth as vg
from tests.support.samples import degenerate, grid, iris, iris_species, seeds
from vcgrowth._algorithms.orders import box_hits
from vcgrowth._algorithms.orders.box_counting import essential_orders
from vcgrowth._algorithms.orders.box_shattering import largest_shattered
from vcgrowth._algorithms.orders.sorting import sort_columns
from vcgrowth._kernels.control import StopFlag
from vcgrowth._kernels.orders import box_fit, boxes
from vcgrowth._points import read_points
from vcgrowth._work import Work
from vcgrowth._work.unfinished import Unfinished

BOXES = vg.Boxes()


def as_bits(rows):
    return [int.from_bytes(row.tobytes(), "little") for row in rows]


def intersections_of_slabs(X):
    found = {2 ** len(X) - 1}
    for column in X.T:
        values = np.unique(column)[:, None]
        for sides in (column < values, column > values):
            cuts = as_bits(np.packbits(sides, axis=1, bitorder="little"))
            found |= {each & cut for each in found for cut in cuts}
    return found | {0}


def middling(seed):
    """Sets on both sides of one machine word, with and without ties."""
    rng = np.random.default_rng(seed)
    shapes = [
        (14, 9, 99),
        (22, 4, 99),
        (20, 7, 3),
        (64, 3, 6),
        (70, 2, 30),
        (140, 3, 7),
        (66, 6, 2),
    ]
    size, dim, side = shapes[seed % len(shapes)]
    return rng.integers(side, size=(size, dim))


def test_known_counts():
    assert [vg.count(BOXES, grid(side, 2)) for side in (2, 3, 4)] == [10, 37, 101]
    assert vg.count(BOXES, range(4)) == 11
    assert vg.count(BOXES, iris()[:, 2:]) == 14806
    assert vg.count(BOXES, grid(9, 3)) == 1 + 45**3
    assert vg.count(BOXES, np.eye(200)) == 2**200


@pytest.mark.parametrize(("size", "most"), list(enumerate([2, 4, 8, 16, 28, 49, 77, 121], 1)))
def test_the_most_over_all_permutations(size, most):
    subsets = np.array(list(itertools.permutations(range(size)))) + size * np.arange(size)
    assert max(BOXES._trace_on(read_points(grid(size, 2))).count_subsets(subsets, Work())) == most
    assert most <= BOXES.growth(2)(size) <= sum(math.comb(size, i) for i in range(5))


def test_counts_shares_and_lists_match_intersections_of_slabs(instructions):
    for seed in seeds(14):
        X = middling(seed)
        truth, batch = intersections_of_slabs(X), sort_columns(X, Work()).batched()
        assert vg.count(BOXES, X) == len(truth)
        for depth in (1, 2, 2 * X.shape[1] - 2):
            shares = [boxes.count(*batch, (depth, part, 3), StopFlag())[0] for part in range(3)]
            assert 1 + sum(shares) == len(truth)
        listed = as_bits(np.concatenate(list(vg.iter_dichotomies(BOXES, X))))
        assert len(listed) == len(truth) and set(listed) == truth


def test_branch_and_bound_alone_finds_the_best_box():
    for seed in seeds(70):
        X = middling(seed)
        labels = np.random.default_rng(seed).random(len(X)) < 0.3 + seed % 5 / 10
        inside = np.zeros(len(X), dtype=bool)
        assert box_fit.improve(*sort_columns(X, Work()), labels, inside, 0, math.inf, StopFlag())
        assert (inside != labels).sum() == (vg.dichotomies(BOXES, X) != labels).sum(axis=1).min()


def test_a_fit_past_its_budget_or_deadline_is_not_exact():
    X, y = iris(), iris_species() == "versicolor"
    best, cheap = vg.best_fit(BOXES, X, y), vg.best_fit(BOXES, X, y, budget=100)
    assert best.exact and not cheap.exact and best.errors <= cheap.errors <= 50
    assert not BOXES._trace_on(read_points(X)).best_fit(y, Work(deadline=0))[1]


def test_a_search_that_is_cut_short_on_equal_points_has_bounds_in_order():
    with pytest.raises(Unfinished) as caught:
        largest_shattered(read_points([[1, 1]] * 3), Work(deadline=0))
    assert len(caught.value.rows) == caught.value.upper == 1


def test_iris_counts_alike_on_threads_an_executor_and_from_a_checkpoint(tmp_path):
    listed = sum(map(len, vg.iter_dichotomies(BOXES, iris())))
    with ThreadPoolExecutor(2) as pool:
        assert vg.count(BOXES, iris(), executor=pool) == listed
    for workers in (2, 1):
        assert vg.count(BOXES, iris(), workers=workers, checkpoint=tmp_path / "run") == listed


def test_random_paths_are_unbiased():
    for X in (iris()[::2], middling(5), middling(6)):
        estimates = np.exp2(BOXES._trace_on(read_points(X)).sample_counts(4000, 0, Work()).bits)
        error = estimates.std() / math.sqrt(len(estimates))
        assert abs(estimates.mean() - vg.count(BOXES, X)) <= 4 * error < estimates.mean() / 2


@pytest.mark.parametrize("shape", [(178, 13), (20_000, 5)])
def test_hopeless_counts_are_refused(shape):
    with pytest.raises(vg.TooLargeError, match="estimate_count"):
        vg.count(BOXES, np.random.default_rng(0).random(shape))


def test_each_set_has_one_hit_whichever_columns_take_intervals():
    for seed in seeds(30):
        X = degenerate(np.random.default_rng(seed), 9, 3)
        orders = essential_orders(read_points(X), Work())
        (dim, size), values = orders.rows.shape, orders.starts.sum(axis=1).tolist()
        for coarse in range(dim + 1) if dim else ():
            members = min(2 * (dim - coarse), size)
            total = math.prod(v * (v + 1) // 2 for v in values[:coarse])
            total *= sum(math.comb(size, k) for k in range(1, members + 1)) or 1
            drawn = box_hits.Descriptions(total, coarse, members)
            hits = box_hits._hits(orders, drawn, 100_000, seed, 0, StopFlag())
            assert stats.binomtest(hits, 100_000, (vg.count(BOXES, X) - 1) / total).pvalue > 1e-6
