/* Weisner's identity applied twice: the weight that flats of corank 3 send two ranks up, as a sum
 * over lines. It takes O(n²) steps a flat, and stores neither rank.
 *
 * Along a flat of f vectors, the flats two ranks up are the lines of a plane. A line whose points
 * weigh a_1, a_2, … gets the share Σ a_i / (f + a_i) − 1 + f / (f + Σ a_i). So a point of weight a
 * adds a / (f + a) + f / (f + s + a) − f / (f + s) to a line on which the earlier points weigh s,
 * and each pair of points is visited once.
 *
 * With affinities, only the points that anchors.h gives a share are visited. One whose flat has g
 * vectors passes s / (g + s) of it to each line on which the other points weigh s. */
#ifndef VCG_SYMMETRY_LINE_SUM_H
#define VCG_SYMMETRY_LINE_SUM_H

#include "base/control.h"
#include "linear/symmetry/anchors.h"
#include "linear/symmetry/flats.h"

/* Adds that weight to `total`, modulo each of the layout's primes. */
vcg_status vcg_sum_lines(const vcg_vectors *vectors, const vcg_layout *layout,
                         const uint8_t *affinities, const uint64_t *rows, size_t count,
                         uint64_t *total, vcg_stop *stop);

#endif
