"""Counts in polynomial time, by greatest common divisors and bit masks: no keys and no primes."""

import itertools
import math

import numpy as np


def _directions(vectors):
    """The distinct lines of the nonzero rows, each as its primitive vector that starts positive."""
    vectors = vectors[(vectors != 0).any(axis=1)]
    leading = vectors[np.arange(len(vectors)), (vectors != 0).argmax(axis=1)]
    divisors = np.abs(np.gcd.reduce(vectors, axis=1)) * np.where(leading > 0, 1, -1)
    return set(zip(*(vectors // divisors[:, None]).T.tolist(), strict=True))


def _exact_array(rows):
    """In machine integers only if a difference of two products fits."""
    small = max(map(abs, itertools.chain.from_iterable(rows))) < 2**31
    return np.array(rows, dtype=np.int64 if small else object)


def chambers(vectors):
    """By deletion and restriction. In the plane that is 2 + 2·Σ (directions to earlier points)."""
    lines = _directions(vectors)
    if len(lines) <= 1 or vectors.shape[1] == 2:
        return max(2 * len(lines), 1)
    lines, total = _exact_array(sorted(lines)), 2
    for i, pivot in enumerate(lines[1:], 1):
        lead = np.flatnonzero(pivot)[0]
        projected = lines[:i] * pivot[lead] - lines[:i, lead, None] * pivot
        total += chambers(projected[:, np.arange(len(pivot)) != lead])
    return total


def with_ones(points):
    return np.insert(points, 0, 1, axis=1)


def monomials(points, degree):
    columns = with_ones(points).T
    chosen = itertools.combinations_with_replacement(columns, degree)
    return np.column_stack([math.prod(factors) for factors in chosen])


def ball_vectors(points):
    """Half of their chambers have a negative weight on |x|², and those are the balls."""
    lifted = np.column_stack([with_ones(points), (points * points).sum(axis=1)])
    return np.vstack([lifted, [0] * (lifted.shape[1] - 1) + [1]])


def on_line(points, changes):
    distinct = len(set(points[:, 0]))
    return sum(math.comb(distinct, i) for i in range(changes + 1))


def _prefixes(column):
    masks = {}
    for row, value in enumerate(column):
        masks[value] = masks.get(value, 0) | 1 << row
    return [0, *itertools.accumulate(masks[value] for value in sorted(masks))]


def stump_masks(points):
    below = {mask for column in points.T for mask in _prefixes(column)}
    return below | {(1 << len(points)) - 1 - mask for mask in below}


def tree_masks(points):
    """Those of depth 2."""
    stumps = stump_masks(points)
    sides = (({a & root for a in stumps}, {b & ~root for b in stumps}) for root in stumps)
    return {a | b for ones, zeros in sides for a in ones for b in zeros}


def box_masks(points):
    found = {(1 << len(points)) - 1}
    for column in points.T:
        slabs = [high - low for low, high in itertools.combinations(_prefixes(column), 2)]
        found = {mask & slab for mask in found for slab in slabs}
    return found | {0}


def signed_boxes(points):
    masks = box_masks(points)
    return len(masks | {(1 << len(points)) - 1 - mask for mask in masks})


def boxes_in_plane(points):
    """For each two sides, the intervals of heights that touch both."""
    x, y = (np.unique(column, return_inverse=True)[1] for column in points.T)
    occupied = np.zeros((x.max() + 1, y.max() + 1), dtype=bool)
    occupied[x, y] = True
    heights = occupied.shape[1]
    places = np.where(occupied, np.arange(heights), heights)
    next_up = np.minimum.accumulate(places[:, ::-1], axis=1)[:, ::-1]
    total = 1
    for left in range(len(occupied)):
        present = np.logical_or.accumulate(occupied[left:], axis=0)
        from_here = np.pad(np.cumsum(present[:, ::-1], axis=1)[:, ::-1], ((0, 0), (0, 1)))
        least_top = np.maximum(next_up[left], next_up[left:])
        total += int((np.take_along_axis(from_here, least_top, axis=1) * present).sum())
    return total
