/* Whitney's no-broken-circuit bases, depth first, by pivots on columns of falling index. For n
 * vectors of rank r there are up to C(n − 1, r − 2) sweeps.
 *
 * Column 0 is in each of them. Every other column of such a basis is the least in the span of
 * itself and the larger ones. docs/algorithms/linear/listing.md derives their chambers. */
#ifndef VCG_LISTING_WALK_H
#define VCG_LISTING_WALK_H

#include "linear/listing/sweep.h"

/* The sequences of pivot columns whose first `length` lie in [from, to), in dictionary order.
 * `length` is at most rank − 2, and 0 means all of them. */
typedef struct {
    const int64_t *from, *to;
    size_t length;
} vcg_paths;

typedef vcg_status (*vcg_sweep_visitor)(vcg_sweep *sweep, void *context);

/* Visits the sweep, not yet sorted, at the end of each path of rank − 2 pivots. */
vcg_status vcg_walk_bases(const vcg_vectors *vectors, const vcg_paths *paths,
                          vcg_sweep_visitor visit, void *context, vcg_stop *stop);

#endif
