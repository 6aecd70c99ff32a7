/* Convex polygons as closed walks whose edges turn left, in O(n³) steps for all n starting points.
 *
 * `edges` lists all directed pairs (from, to) by rising angle. Parallel ones come from the front
 * backwards, so that no walk takes two of them. A table has a row for each point, and a column for
 * each of `width` starts. Taking each edge once, in that order, extends all walks. */
#ifndef VCG_CONVEX_POLYGONS_H
#define VCG_CONVEX_POLYGONS_H

#include <stddef.h>
#include <stdint.h>

#include "base/control.h"

/* Counts the walks modulo a prime below 2^30. */
vcg_status vcg_count_walks(const int32_t *edges, size_t count, int32_t prime, int32_t *table,
                           size_t width, vcg_stop *stop);

/* Finds the heaviest walks. Sums of weights must be exact in doubles. */
vcg_status vcg_heaviest_walks(const int32_t *edges, const double *weights, size_t count,
                              double *table, size_t width, vcg_stop *stop);

/* For points in lexicographic order and `slopes`[u][v] that order the directions from u to later
 * points: at [u][v], the gains of the points between them that lie below the segment; and at
 * [v][u], of those on or below it. */
vcg_status vcg_gains_below(const int32_t *slopes, const double *gains, size_t size, double *below,
                           vcg_stop *stop);

#endif
