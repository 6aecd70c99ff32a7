"""The families that can afford medium sets, each with its sizes, its symmetries and its oracle."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

import vcgrowth as vg
from tests.support.medium import points as drawing
from tests.support.oracles import medium as oracles


class Kind(NamedTuple):
    family: vg.Family
    dim: int
    #: The most points to count, to list, and to give the oracle. 0 rules that out.
    counted: int
    listed: int
    checked: int
    #: A random map that keeps all labellings.
    image: Callable
    oracle: Callable
    #: For a linear family, the integer vectors whose chambers are its labellings, or twice as many.
    vectors: Callable | None = None

    def draw(self, rng, most, long=True):
        """Half of the sets are near the largest, since long groups begin at 256 and 512 points."""
        least = 30 if rng.random() < 0.5 else max(0.7 * most, 30)
        size = round(np.exp(rng.uniform(np.log(least), np.log(most))))
        points = drawing.planted(rng, size, self.dim, long)
        if getattr(self.family, "through_origin", False):
            points[~(points != 0).any(axis=1), 0] = 1
        return points


def _linear(family, dim, sizes, image, vectors, share=1):
    return Kind(
        family, dim, *sizes, image, lambda x: oracles.chambers(vectors(x)) // share, vectors
    )


def _planes(dim, *sizes):
    return _linear(vg.Hyperplanes(), dim, sizes, drawing.affine_image, oracles.with_ones)


def _through_origin(dim, *sizes):
    family = vg.Hyperplanes(through_origin=True)
    return _linear(family, dim, sizes, drawing.linear_image, lambda points: points)


def _polynomials(degree, dim, *sizes):
    vectors = partial(oracles.monomials, degree=degree)
    return _linear(vg.Polynomials(degree), dim, sizes, drawing.affine_image, vectors)


def _balls(dim, *sizes):
    return _linear(vg.Balls(), dim, sizes, drawing.similar_image, oracles.ball_vectors, share=2)


def _on_line(family, changes, *sizes):
    oracle = partial(oracles.on_line, changes=changes)
    return Kind(family, 1, *sizes, drawing.increasing_image, oracle)


def _ordered(family, dim, sizes, oracle):
    return Kind(family, dim, *sizes, drawing.monotone_image, oracle)


def _size_of(masks):
    return lambda points: len(masks(points))


KINDS = {
    "plane": _planes(2, 2000, 400, 900),
    "space": _planes(3, 640, 70, 70),
    "four-space": _planes(4, 110, 36, 30),
    "five-space": _planes(5, 50, 0, 0),
    "through-origin": _through_origin(3, 2000, 400, 800),
    "through-origin-4": _through_origin(4, 400, 60, 60),
    "parabolas": _polynomials(2, 1, 1500, 330, 600),
    "conics": _polynomials(2, 2, 45, 0, 0),
    "discs": _balls(2, 400, 70, 60),
    "balls": _balls(3, 90, 36, 0),
    "thresholds": _on_line(vg.Thresholds(), 1, 2000, 2000, 2000),
    "intervals": _on_line(vg.Intervals(2), 4, 2000, 45, 2000),
    "stumps": _ordered(vg.Stumps(), 4, (2000, 1000, 2000), _size_of(oracles.stump_masks)),
    "trees": _ordered(vg.Trees(2), 3, (100, 36, 36), _size_of(oracles.tree_masks)),
    "rectangles": _ordered(vg.Boxes(), 2, (2000, 90, 600), oracles.boxes_in_plane),
    "boxes": _ordered(vg.Boxes(), 3, (140, 36, 30), _size_of(oracles.box_masks)),
    "signed": _ordered(vg.Signed(vg.Boxes()), 2, (40, 40, 40), oracles.signed_boxes),
}
