"""Regular polytopes with coordinates in Q(√5), as SymPy numbers."""

import itertools

import sympy

PHI = sympy.GoldenRatio


def _signed(pattern, orders):
    signs = itertools.product(*({x, -x} for x in map(sympy.sympify, pattern)))
    return {tuple(point[i] for i in order) for point in signs for order in orders}


def _orbits(any_order, even_order):
    orders = list(itertools.permutations(range(len(even_order[0]))))
    even = [o for o in orders if sum(a > b for a, b in itertools.combinations(o, 2)) % 2 == 0]
    found = [_signed(p, orders) for p in any_order] + [_signed(p, even) for p in even_order]
    return sorted(set().union(*found), key=str)


def icosahedron():
    return _orbits([], [(1, PHI, 0)])


def roots_of_h3():
    return _orbits([(2, 0, 0)], [(1, PHI, 1 / PHI)])


def roots_of_h4():
    """The vertices of the 600-cell."""
    return _orbits([(2, 0, 0, 0), (1, 1, 1, 1)], [(PHI, 1, 1 / PHI, 0)])


def cell_120():
    root = sympy.sqrt(5)
    return _orbits(
        [(0, 0, 2, 2), (1, 1, 1, root), (PHI**-2, PHI, PHI, PHI), (*[1 / PHI] * 3, PHI**2)],
        [(0, PHI**-2, 1, PHI**2), (0, 1 / PHI, PHI, root), (1 / PHI, 1, PHI, 2)],
    )
