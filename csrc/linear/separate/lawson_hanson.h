/* Lawson and Hanson's non-negative least squares, in floating point, for the point of a convex hull
 * that is nearest to the origin.
 *
 * If it is not the origin, it is a direction in which all the rows lie; if it is, its few rows
 * have a positive dependence. Both are only proposals. The columns are (row, 1), and the target is
 * (0, 1). Adding a row costs about (count + 4·support)·width steps. */
#ifndef VCG_LAWSON_HANSON_H
#define VCG_LAWSON_HANSON_H

#include <stddef.h>
#include <stdint.h>

#include "base/control.h"

/* The rows should have lengths near 1. Stores a multiple of the point in `point`, and the rows of
 * which it is an average in `support`, which has room for min(count, width + 1). It ends early once
 * the margin is half the best possible, or when rounding errors stop its progress. */
vcg_status vcg_nearest(const double *rows, size_t count, size_t width, double *point,
                       int64_t *support, size_t *support_size, vcg_stop *stop);

#endif
