"""Families as users write them."""

import itertools

import numpy as np

import vcgrowth as vg


class Orthants(vg.Family):
    """A user's family that decides one labelling: label 1 at and below a corner."""

    def realises(self, X, y):
        corner = X[y].max(axis=0) if y.any() else X.min(axis=0) - 1

        def rule(points):
            return (points <= corner).all(axis=1)

        return rule if (rule(X) == y).all() else False


class Singletons(vg.Family):
    """A user's family that lists its labellings: at most one point has label 1."""

    def labellings(self, X):
        return np.eye(len(X) + 1, len(X), dtype=bool)

    def capacity(self, dim):
        return 1


class Corners(vg.Family):
    """Label 1 where every coordinate is at most that of a corner. It states no theory."""

    def labellings(self, X):
        yield np.zeros(len(X), dtype=bool)
        for corner in itertools.product(*map(set, X.T)):
            yield (np.array(corner) >= X).all(axis=1)


class ForgetfulCorners(Corners):
    """It tries only the points themselves as corners, so it may overlook labellings."""

    exact = False

    def labellings(self, X):
        return [np.zeros(len(X), dtype=bool), *((corner >= X).all(axis=1) for corner in X)]


class OneInside(vg.Boxes):
    """A user's subclass, whose own method must count and not its parent's algorithms."""

    def realises(self, X, y):
        return y.sum() <= 1 and super().realises(X, y)
