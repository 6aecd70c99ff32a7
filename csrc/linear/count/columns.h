/* The vectors of each level of the recursion, stored by coordinate so that lanes run over them. */
#ifndef VCG_COUNT_COLUMNS_H
#define VCG_COUNT_COLUMNS_H

#include <stdlib.h>

#include "base/lanes.h"

/* Loops run over whole blocks, so arrays have this many spare places. */
enum { BLOCK = 4 * LANES };

typedef struct {
    double *values;
    size_t stride; /* from one coordinate to the next */
} columns;

/* Zeroed doubles that start a cache line, so that no block straddles two. */
static inline double *aligned_doubles(size_t count) {
    size_t bytes = (count * sizeof(double) / 64 + 1) * 64;
    double *values = aligned_alloc(64, bytes);
    return values ? memset(values, 0, bytes) : NULL;
}

static inline columns columns_new(int size, int rank) {
    size_t stride = ((size_t)size / BLOCK + 2) * BLOCK + 2 * LANES;
    return (columns){aligned_doubles((size_t)rank * (size_t)(rank + 1) / 2 * stride), stride};
}

static inline double *columns_of_rank(columns all, int rank) {
    return all.values + (size_t)rank * (size_t)(rank - 1) / 2 * all.stride;
}

static inline void columns_move(double *level, size_t stride, int rank, int from, int to) {
    for (size_t c = 0; c < (size_t)rank; c++) level[c * stride + to] = level[c * stride + from];
}

/* The lanes from position j on that lie before `end`. */
static inline lanes lanes_before(int j, int end) {
    static const union {
        uint64_t bits[2 * LANES];
        double values[2 * LANES];
    } window = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    int live = end - j < LANES ? end - j : LANES;
    return lanes_load(window.values + LANES - (live > 0 ? live : 0));
}

/* The integer nearest to a·b, within 1/2 + 2^-53·|a·b| of it, for |a·b| < 2^51. */
static inline lanes lanes_round_product(lanes a, lanes b) {
    lanes shift = lanes_all(0x1.8p52);
    return lanes_sub(lanes_mul_add(a, b, shift), shift);
}

#endif
