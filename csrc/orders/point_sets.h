/* Sets of points as bits. */
#ifndef VCG_POINT_SETS_H
#define VCG_POINT_SETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

VCG_SPECIALISED size_t vcg_ones(uint64_t word) { return (size_t)vcg_popcount(word); }
VCG_SPECIALISED size_t vcg_highest(uint64_t word) { return (size_t)vcg_highest_bit(word); }
VCG_SPECIALISED uint64_t vcg_bit(size_t point) { return UINT64_C(1) << point % 64; }

VCG_SPECIALISED bool vcg_meet(const uint64_t *a, const uint64_t *b, size_t words) {
    uint64_t common = 0;
    for (size_t w = 0; w < words; w++) common |= a[w] & b[w];
    return common;
}

/* A count that cannot overflow. */
typedef struct {
    uint64_t low, high;
} vcg_tally;

static inline void vcg_tally_add(vcg_tally *tally, uint64_t amount) {
    tally->low += amount;
    tally->high += tally->low < amount;
}

#endif
