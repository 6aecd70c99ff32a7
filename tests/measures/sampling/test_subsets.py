import itertools
import math

import numpy as np
import pytest

import vcgrowth as vg
from vcgrowth._measures.sampling.subsets import numbered_subsets, priced_count, spans, subset_total
from vcgrowth._points import read_points
from vcgrowth._work import Work


@pytest.mark.parametrize("population", range(8))
def test_numbering_reaches_every_subset_once(population):
    for size in range(population + 1):
        parts = spans(subset_total(population, size), 2**23)
        found = [tuple(row) for span in parts for row in numbered_subsets(population, size, *span)]
        assert sorted(found) == list(itertools.combinations(range(population), size))


def test_numbering_far_from_the_start():
    last = math.comb(10**5, 3)
    assert numbered_subsets(10**5, 3, last - 1, last).tolist() == [[99997, 99998, 99999]]
    assert subset_total(10**7, 5 * 10**6) == math.inf


class Dear(vg.Family):
    def _count(self, points, work, method="auto"):
        work.require(10**7, "Counting")
        return len(points)


def test_a_count_is_priced_by_what_it_asks_of_the_budget():
    points = read_points(np.arange(3))
    for budget in (10**7, 10**12, None):
        count, steps = priced_count(Dear(), points, Work(budget=budget))
        assert count == 3
        assert 10**7 / 4 <= steps <= 4 * 10**7
    with pytest.raises(vg.TooLargeError):
        priced_count(Dear(), points, Work(budget=10**7 - 1))
