"""A user's own code. Stored files are tied to it, so it must not change."""

import itertools

import numpy as np

import vcgrowth as vg


def few(y, most):
    return y.sum() <= most


def is_even(X):
    return X[:, 0] % 2 == 0


def is_large(X):
    return X[:, 0] > 3


class AtMost(vg.Family):
    def __init__(self, ones):
        self.ones = ones

    def realises(self, X, y):
        return bool(y.sum() <= self.ones)


class WithHelper(vg.Family):
    k = 2

    def realises(self, X, y):
        return bool(few(y, self.k))


class Singletons(vg.Family):
    def labellings(self, X):
        return np.eye(len(X) + 1, len(X), dtype=bool)


class EvenOrNothing(vg.Family):
    def realises(self, X, y):
        return is_even if (is_even(X) == y).all() else not y.any()


class Wrapped(vg.Family):
    def __init__(self, *parts):
        self.parts = parts

    def labellings(self, X):
        return itertools.chain.from_iterable(part.labellings(X) for part in self.parts)


class Renamed(vg.Hyperplanes):
    pass
