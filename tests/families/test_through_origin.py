import itertools

import numpy as np
import pytest

import vcgrowth as vg

FAMILY = vg.Hyperplanes(through_origin=True)


@pytest.mark.parametrize(("dim", "reach"), [(2, 3), (3, 1)])
def test_every_prediction_is_a_counted_labelling(dim, reach):
    steps = range(-reach, reach + 1)
    grid = np.array([point for point in itertools.product(steps, repeat=dim) if any(point)])
    counted = {row.tobytes() for row in vg.dichotomies(FAMILY, grid).astype(bool)}
    rng, ties = np.random.default_rng(0), 0
    for size in [1, 2, 3, 4] * 10:
        rule = vg.best_fit(FAMILY, rng.choice(grid, size), rng.random(size) < 0.5).rule
        labels, scores = rule.predict(grid), grid @ rule.weights
        assert labels.tobytes() in counted
        assert (labels == (scores > 0))[scores != 0].all()
        assert not rule.predict([[0] * dim])[0]
        ties += (scores == 0).sum()
    assert ties
