/* The vectors of each level of the recursion, stored by coordinate so that lanes run over them. */
#ifndef VCG_COUNT_COLUMNS_H
#define VCG_COUNT_COLUMNS_H

#include "base/aligned.h"
#include "base/lanes.h"

/* Loops run over whole blocks, so arrays have this many spare places. */
enum { BLOCK = 4 * LANES };

typedef struct {
    double *values;
    size_t stride; /* from one coordinate to the next */
} columns;

static inline columns columns_new(int size, int rank) {
    size_t stride = ((size_t)size / BLOCK + 2) * BLOCK + 8;
    size_t coordinates = (size_t)rank * (size_t)(rank + 1) / 2;
    return (columns){vcg_aligned_doubles(coordinates * stride), stride};
}

static inline double *columns_of_rank(columns all, int rank) {
    return all.values + (size_t)rank * (size_t)(rank - 1) / 2 * all.stride;
}

static inline void columns_move(double *level, size_t stride, int rank, int from, int to) {
    for (size_t c = 0; c < (size_t)rank; c++) level[c * stride + to] = level[c * stride + from];
}

/* The lanes from position j on that lie before `end`. */
static inline lane_mask lanes_before(int j, int end) {
    int live = end - j < LANES ? end - j : LANES;
    return mask_first(live > 0 ? live : 0);
}

#endif
