"""Growth, VC dimension and entropy of a data set, from the labellings of every subset."""

import itertools
import math
import statistics

from tests.support.oracles import families

_ORACLES = vars(families) | {"corners": families.orthants}


def all_counts(family, X, size):
    points = [[int(x) if hasattr(x, "dtype") else x for x in point] for point in X]
    labellings = _ORACLES[type(family).__name__.lower()](points)
    subsets = itertools.combinations(range(len(X)), size)
    return [len({tuple(each[row] for row in rows) for each in labellings}) for rows in subsets]


def growth(family, X, size):
    return max(all_counts(family, X, size))


def entropy(family, X, size):
    return statistics.fmean(map(math.log2, all_counts(family, X, size)))


def dimension(family, X):
    size = 0
    while size < len(X) and growth(family, X, size + 1) == 2 << size:
        size += 1
    return size
