/* A plane sweep with a Fenwick tree: the nonempty sets that boxes cut out in the plane, in
 * O(n·g·log n) for g values of column 0. */
#ifndef VCG_BOX_PLANE_H
#define VCG_BOX_PLANE_H

#include "base/control.h"
#include "orders/point_sets.h"

/* The points are distinct and sorted by both columns: `ranks` holds the second, from 0 to
 * `heights` − 1, and `starts` where each of the `groups` values of the first begins, then the end.
 * Adds the sets whose left face is one of the groups part, part + parts, … */
vcg_status vcg_boxes_in_plane(const int64_t *ranks, const int64_t *starts, size_t groups,
                              size_t heights, size_t part, size_t parts, vcg_tally *count,
                              vcg_stop *stop);

#endif
