"""Estimate the number of chambers as the product of its direct summands' estimates."""

import math

import numpy as np

from vcgrowth._algorithms.linear.count.knuth_estimate import path_steps, sample_chambers
from vcgrowth._algorithms.linear.matroid import direct_summands, distinct_lines
from vcgrowth._base.types import Array, Integers
from vcgrowth._work import Work


def sample_counts(vectors: Integers, samples: int, seed: int, work: Work) -> Array:
    """log₂ of independent unbiased estimates, for any nonzero vectors."""
    lines = distinct_lines(vectors)
    if min(lines.shape) <= 2:
        return np.full(samples, math.log2(max(2 * len(lines), 1)))
    what = f"Estimating from {samples} samples on {len(lines)} points"
    alone, parts = direct_summands(lines, work)
    work.require(samples * sum(path_steps(*part.shape) for part in parts), what, "Lower samples.")
    bits = np.full(samples, float(alone))
    for index, part in enumerate(parts):
        bits += sample_chambers(part, samples, seed + index, work, f"paths {index}")
    return bits
