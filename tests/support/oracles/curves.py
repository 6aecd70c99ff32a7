"""Growth, VC dimension and entropy of a data set, from the count of every subset."""

import itertools
import math
import statistics

import numpy as np

import vcgrowth as vg


def all_counts(family, X, size):
    X = np.array(X, dtype=object)
    return [vg.count(family, X[list(rows)]) for rows in itertools.combinations(range(len(X)), size)]


def growth(family, X, size):
    return max(all_counts(family, X, size))


def entropy(family, X, size):
    return statistics.fmean(map(math.log2, all_counts(family, X, size)))


def dimension(family, X):
    size = 0
    while size < len(X) and growth(family, X, size + 1) == 2 << size:
        size += 1
    return size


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
