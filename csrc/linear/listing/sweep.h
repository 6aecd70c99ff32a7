/* A rotational sweep: the last pivot of the walk for all columns at once, at the cost of a sort.
 *
 * Two rows are left: row 0, `top`, and one more, `bottom`. After a pivot on column b, the entry of
 * e in row 0 would be top[e] − t·bottom[e] at t = top[b] / bottom[b]. So as t rises, each column
 * with a nonzero bottom changes sign once, in the order of these ratios. */
#ifndef VCG_LISTING_SWEEP_H
#define VCG_LISTING_SWEEP_H

#include "linear/listing/tableau.h"

/* The columns order[begin..end) share a ratio, and the least of them is `column`. */
typedef struct {
    uint32_t begin, end, column;
} vcg_crossing;

typedef struct {
    vcg_tableau *tableau;
    bool small; /* as vcg_cross takes it */
    const vcg_row *top, *bottom;
    size_t first;  /* the least column with a nonzero bottom */
    size_t limit;  /* the last pivot is on a column below this */
    bool sorted;   /* the fields below are current */
    size_t moving; /* the columns with a nonzero bottom, which come first in `order` */
    uint32_t *order;
    vcg_crossing *crossings; /* those whose column may be the last pivot, in order */
    size_t count;
    int32_t *keys;
    uint32_t *spare;
    bool *tied;
} vcg_sweep;

/* Close the sweep whatever this returns. */
vcg_status vcg_sweep_open(vcg_sweep *sweep, vcg_tableau *tableau);
void vcg_sweep_close(vcg_sweep *sweep);

/* Turns to the deepest level, with `row` as the bottom. */
void vcg_sweep_aim(vcg_sweep *sweep, size_t row, size_t first, size_t limit);
void vcg_sweep_sort(vcg_sweep *sweep);

/* Whether the ratios, rounded to floats, keep their order and their ties. */
bool vcg_sweep_fits_floats(const vcg_sweep *sweep);

/* Has the sign of the ratio of a minus that of b. */
VCG_SPECIALISED double vcg_order(const vcg_sweep *s, bool small, size_t a, size_t b) {
    double cross = vcg_cross(s->tableau, small, s->top, s->bottom, a, b);
    double bottoms = s->bottom->value[a] * s->bottom->value[b];
    return cross * (small ? bottoms : copysign(1, bottoms));
}

#endif
