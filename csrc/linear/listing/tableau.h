/* A stack of Gauss–Jordan tableaus, one per pivot, in doubles whose signs are exact. A pivot takes
 * O(n·r) steps for n vectors of rank r, and the stack O(n·r²) memory.
 *
 * A level holds the fraction-free integers themselves while they are small. Otherwise it holds
 * values with error bounds, and a sign in doubt is settled in wide integers, which are computed
 * only for the columns that need them. */
#ifndef VCG_LISTING_TABLEAU_H
#define VCG_LISTING_TABLEAU_H

#include <math.h>

#include "base/control.h"
#include "exact/wide.h"
#include "linear/listing/loops.h"

/* `size` nonzero vectors, written in their earliest basis and multiplied by the size of its
 * determinant, as size × rank numbers of `width` limbs. 2 ≤ rank, and size < 2^31. */
typedef struct {
    const vcg_limb *limbs;
    size_t size, rank, width;
    vcg_backend backend;
} vcg_vectors;

typedef struct {
    vcg_row *rows;
    double *cells;
    bool small;         /* the values are the exact integers */
    size_t row, column; /* the pivot that led here */
    bool negated;       /* it was negative, so its row changed sign */
    vcg_limb *columns;  /* the exact columns, or NULL before the first is needed */
    bool *known;        /* which of them are current, and lastly whether the divisor is */
    vcg_divisor divisor;
} vcg_level;

typedef struct {
    vcg_vectors vectors;
    size_t stride;
    const vcg_loops *loops;
    vcg_level *levels; /* rank − 1 of them */
    double *zeros;
    vcg_limb *scratch;
    vcg_stop *stop;
    vcg_status status; /* once it is not VCG_OK, signs mean nothing */
} vcg_tableau;

/* Fills level 0. Close the tableau whatever this returns. */
vcg_status vcg_tableau_open(vcg_tableau *tableau, const vcg_vectors *vectors, vcg_stop *stop);
void vcg_tableau_close(vcg_tableau *tableau);

/* Fills level depth + 1, where the entry at (row, column) is positive and alone in its column. */
void vcg_tableau_pivot(vcg_tableau *tableau, size_t depth, size_t row, size_t column);

/* From wide integers: the sign of an entry, and of x[a]·y[b] − x[b]·y[a] for rows x and y. */
int vcg_exact_sign(vcg_tableau *tableau, size_t depth, size_t row, size_t column);
int vcg_exact_cross(vcg_tableau *tableau, size_t depth, size_t x, size_t y, size_t a, size_t b);

/* x[a]·y[b] − x[b]·y[a] on the deepest level. Only the sign of the result has a meaning.
 * `small` promises that the entries are integers and the products below 2^53. */
VCG_SPECIALISED double vcg_cross(vcg_tableau *tableau, bool small, const vcg_row *x,
                                 const vcg_row *y, size_t a, size_t b) {
    double cross = x->value[a] * y->value[b] - x->value[b] * y->value[a];
    if (small) return cross;
    vcg_factor p = vcg_factor_of(y->value[b], y->error[b], 1);
    vcg_factor q = vcg_factor_of(y->value[a], y->error[a], 1);
    double error = (p.per_size * fabs(x->value[a]) + p.per_error * x->error[a]) +
                   (q.per_size * fabs(x->value[b]) + q.per_error * x->error[b]);
    if (fabs(cross) > error || error == 0) return cross;
    size_t depth = tableau->vectors.rank - 2;
    const vcg_row *rows = tableau->levels[depth].rows;
    return vcg_exact_cross(tableau, depth, (size_t)(x - rows), (size_t)(y - rows), a, b);
}

#endif
