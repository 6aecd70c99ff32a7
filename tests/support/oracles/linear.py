"""Linear algebra and the chambers of vectors, in Python integers and fractions."""

import functools
import itertools
import math
from fractions import Fraction


def lifted(points):
    return [(1, *map(Fraction, point)) for point in points]


def primitive(vector):
    common = math.lcm(*(Fraction(x).denominator for x in vector))
    whole = [int(x * common) for x in vector]
    divisor = math.gcd(*whole) or 1
    return tuple(x // divisor for x in whole)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def solve(rows):
    """The solution of a square system with its target as the last column, or None."""
    rows = [list(map(Fraction, row)) for row in rows]
    for j in range(len(rows)):
        pivot = next((i for i in range(j, len(rows)) if rows[i][j]), None)
        if pivot is None:
            return None
        rows[j], rows[pivot] = rows[pivot], rows[j]
        top = [x / rows[j][j] for x in rows[j]]
        rows = [[x - row[j] * t for x, t in zip(row, top, strict=True)] for row in rows]
        rows[j] = top
    return [row[-1] for row in rows]


def _eliminate(vector, pivot, column):
    return primitive(
        [pivot[column] * x - vector[column] * p for x, p in zip(vector, pivot, strict=True)]
    )


def rank(vectors):
    rest = [v for v in map(primitive, vectors) if any(v)]
    if not rest:
        return 0
    column = next(j for j, x in enumerate(rest[0]) if x)
    return 1 + rank([_eliminate(v, rest[0], column) for v in rest[1:]])


def count_by_whitney(vectors):
    """Zaslavsky's theorem in Whitney's form: a signed sum over all subsets."""
    subsets = (s for k in range(len(vectors) + 1) for s in itertools.combinations(vectors, k))
    return sum((-1) ** (len(subset) - rank(subset)) for subset in subsets)


def count(vectors):
    """Deletion and restriction, for sets too large for `count_by_whitney`."""
    lines = list({max(v, tuple(-x for x in v)) for v in map(primitive, vectors)})
    total = 1
    for i, pivot in enumerate(lines):
        column = next(j for j, x in enumerate(pivot) if x)
        total += count([_eliminate(v, pivot, column) for v in lines[:i]])
    return total


def chambers(vectors):
    """The set of 0/1 tuples (w·v > 0) over all w that make no product zero."""
    return set(_chambers(tuple(map(primitive, vectors))))


@functools.lru_cache(maxsize=20_000)
def _chambers(vectors):
    # A chamber has a facet on some v's hyperplane, and that facet is a chamber of the restriction.
    if not vectors:
        return frozenset({()})
    found = set()
    for pivot in set(vectors):
        column = next(j for j, x in enumerate(pivot) if x)
        pivot = pivot if pivot[column] > 0 else tuple(-x for x in pivot)
        images = [_eliminate(v, pivot, column) for v in vectors]
        for facet, side in itertools.product(_chambers(tuple(filter(any, images))), (1, -1)):
            signs = iter(facet)
            pairs = zip(vectors, images, strict=True)
            found.add(tuple(next(signs) if any(u) else int(side * v[column] > 0) for v, u in pairs))
    return frozenset(found)


def rows_of_positive_circuits(vectors):
    """The rows on which every w with no negative product is zero, in order."""
    found = set()
    for size in range(1, rank(vectors) + 2):
        for rows in itertools.combinations(range(len(vectors)), size):
            if not found.issuperset(rows) and _cancel_positively([vectors[i] for i in rows]):
                found.update(rows)
    return sorted(found)


def _cancel_positively(vectors):
    """Whether they have just one dependence, and its coefficients are all of one sign."""
    size, width = len(vectors), len(vectors[0])
    rest = [(*v, *(int(i == j) for j in range(size))) for i, v in enumerate(vectors)]
    for column in range(width):
        if pivot := next((v for v in rest if v[column]), None):
            rest = [_eliminate(v, pivot, column) for v in rest if v is not pivot]
    return len(rest) == 1 and (min(rest[0][width:]) > 0 or max(rest[0][width:]) < 0)
