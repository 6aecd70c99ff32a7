"""Local search in floating point for a feasible subsystem of great total cost.

Gradient descent on a sigmoid loss, then a walk over vertices, at O(n·r) a move.
"""

import numpy as np

from vcgrowth._base.types import Array, Labels
from vcgrowth._kernels.linear.fit import walk
from vcgrowth._work import Work

# Each stage makes the smooth loss a closer likeness of the count of errors.
_SHARPNESS = np.geomspace(1, 100, 120)
# Far above the rounding errors of a product, as a share of the weights' sum.
_CLEAR = 2.0**-32


def feasible_subsystem(image: Array, costs: Array, steps: int, work: Work) -> Labels:
    """Rows of a `Halfspaces` image that can certainly all have positive products.

    It spends about `steps` on making them as costly as it can.
    """
    size, width = image.shape
    rows, transform = _whitened(image)
    weights = costs @ rows
    if steps > 10**7:
        weights = _smoothed(rows, costs, weights, work)
    moves = min(steps // (size * (width + 20)), 20 * size * width) + 2 * width
    work.call(lambda stop: walk(rows, costs, weights, moves, stop), steps)
    weights = transform @ weights
    stays = image @ weights > _CLEAR * np.abs(weights).sum()
    # The rules along the axes include the constant ones, which no fit should be worse than.
    for axis in np.hstack([image > 0, image < 0]).T:
        if costs[axis].sum() > costs[stays].sum():
            stays = axis.copy()
    return np.asarray(stays)


def _whitened(image: Array) -> tuple[Array, Array]:
    """Unit rows spread evenly over the directions, and the map back from their weights."""
    rows, transform = image, np.eye(image.shape[1])
    for _ in range(2):
        spreads, axes = np.linalg.eigh(rows.T @ rows)
        whitening = axes / np.sqrt(np.maximum(spreads, spreads[-1] * 1e-12))
        rows, transform = rows @ whitening, transform @ whitening
        rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows, transform


def _smoothed(rows: Array, costs: Array, weights: Array, work: Work) -> Array:
    """Descend on a sigmoid loss that grows ever steeper, with steps that shrink as it does."""
    if not weights.any():
        return weights
    weights, velocity = weights / np.linalg.norm(weights), np.zeros(len(weights))
    for sharpness in _SHARPNESS:
        work.check()
        # A typical product of unit vectors is 1/√r.
        spread = 1 + len(weights) * (sharpness * (rows @ weights)) ** 2
        slope = (costs / (spread * np.sqrt(spread))) @ rows
        slope -= (slope @ weights) * weights
        velocity = 0.7 * velocity + 0.3 / sharpness * slope / (np.linalg.norm(slope) or 1)
        weights = weights + velocity
        weights /= np.linalg.norm(weights)
    return weights
