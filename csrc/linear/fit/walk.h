/* A local search for weights that give rows of the greatest total cost a positive product. A move
 * takes about one pass over the matrix.
 *
 * It walks over the vertices of the hyperplanes row·w = level. Levels are positive, so scaling
 * makes any open system row·w > 0 meet them, and random, so no ties arise. A move leaves one
 * hyperplane and goes to the best other vertex on the line that the rest leave open. */
#ifndef VCG_FIT_WALK_H
#define VCG_FIT_WALK_H

#include <stddef.h>
#include <stdint.h>

#include "base/control.h"

/* The rows should have length 1. Starts at `weights` and keeps the best ones met there, even if
 * it is stopped. A move costs about count·(width + 20) steps. */
vcg_status vcg_walk(const double *rows, const int64_t *costs, size_t count, size_t width,
                    size_t moves, double *weights, vcg_stop *stop);

#endif
