# distutils: sources = csrc/rounding/*.c
"""Signs of rounding in columns of floats."""


cdef extern from "rounding/noise.h" nogil:
    enum:
        VCG_SURVEY_ROWS, VCG_SCREEN_WIDTH
        VCG_COLUMN_EXACT, VCG_COLUMN_PLAIN, VCG_COLUMN_MISREAD, VCG_COLUMN_DECIMALS
        VCG_COLUMN_GRID, VCG_COLUMN_TIES
        VCG_TIES_POSSIBLE, VCG_TIES_FOUND

    ctypedef struct vcg_column_survey:
        int kind
        double largest, epsilon, steps

    ctypedef struct vcg_screen:
        const double *cells
        int rows, dim
        const unsigned char *exact
        double epsilon
        bint affine, sphere
        int degree, monomials
        const int *factors

    bint vcg_clearly_full_rank(const vcg_screen *table)
    vcg_column_survey vcg_survey_column(double *values, int size, size_t columns, bint single,
                                        bint decimal)
    int vcg_near_ties(const double *values, size_t size, size_t columns)


EXACT, PLAIN, MISREAD = VCG_COLUMN_EXACT, VCG_COLUMN_PLAIN, VCG_COLUMN_MISREAD
DECIMALS, GRID, TIES = VCG_COLUMN_DECIMALS, VCG_COLUMN_GRID, VCG_COLUMN_TIES
TIES_POSSIBLE, TIES_FOUND = VCG_TIES_POSSIBLE, VCG_TIES_FOUND
SURVEY_ROWS, SCREEN_WIDTH = VCG_SURVEY_ROWS, VCG_SCREEN_WIDTH


def survey_columns(const double[:, :] rows not None, bint single, tuple reading not None):
    """Lists of each column's kind, largest size, epsilon and steps, judged by the first rows."""
    cdef double values[VCG_SURVEY_ROWS]
    cdef int size = min(rows.shape[0], VCG_SURVEY_ROWS)
    cdef Py_ssize_t i, j
    cdef vcg_column_survey found
    if len(reading) != rows.shape[1]:
        raise ValueError("each column needs a reading")
    kinds, largest, epsilons, steps = [], [], [], []
    for j in range(rows.shape[1]):
        for i in range(size):
            values[i] = rows[i, j]
        found = vcg_survey_column(values, size, rows.shape[1], single, reading[j] == "decimal")
        kinds.append(found.kind)
        largest.append(found.largest)
        epsilons.append(found.epsilon)
        steps.append(found.steps)
    return kinds, largest, epsilons, steps


def near_ties(const double[:, ::1] columns not None):
    """The verdict on each row of `columns`, which is sorted and not empty."""
    return [
        vcg_near_ties(&columns[j, 0], columns.shape[1], columns.shape[0])
        for j in range(columns.shape[0])
    ]


def clearly_full_rank(const double[:, ::1] cells not None, list kinds not None,
                      list epsilons not None, bint affine, bint sphere, const int[:, ::1] factors):
    """Whether no dependence among the coordinates, or the given monomials, rests on rounding."""
    cdef unsigned char exact[VCG_SCREEN_WIDTH]
    cdef vcg_screen table
    cdef double epsilon = 0
    cdef Py_ssize_t j
    if not len(kinds) == len(epsilons) == cells.shape[1]:
        raise ValueError("each column needs a kind and an epsilon")
    width = cells.shape[1] + affine + sphere if factors is None else factors.shape[0]
    if not (0 < cells.shape[0] <= VCG_SURVEY_ROWS and 0 < cells.shape[1] <= width <= SCREEN_WIDTH):
        raise ValueError("the table is empty, or too large for this screen")
    for j in range(cells.shape[1]):
        exact[j] = kinds[j] == EXACT
        if not exact[j]:
            epsilon = max(epsilon, epsilons[j])
    table = vcg_screen(&cells[0, 0], cells.shape[0], cells.shape[1], &exact[0], epsilon, affine,
                       sphere, 1, 0, NULL)
    if factors is not None:
        table.degree, table.monomials = factors.shape[1], factors.shape[0]
        table.factors = &factors[0, 0]
    return vcg_clearly_full_rank(&table)
