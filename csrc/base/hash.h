/* Hashing and random words. No exact answer depends on their values being distinct. */
#ifndef VCG_HASH_H
#define VCG_HASH_H

#include <stdint.h>

#include "base/compiler.h"

/* One folded product. It picks the flats that stand for orbits, so checkpoints depend on it. */
static inline uint64_t vcg_hash(uint64_t value) {
    uint64_t high, low = vcg_multiply(value ^ 0x2d358dccaa6c78a5u, 0x9e3779b97f4a7c15u, &high);
    return high ^ low;
}

/* SplitMix64: a random word for each counter. Its sums hash sets, and seeded results follow it. */
static inline uint64_t vcg_splitmix(uint64_t counter) {
    uint64_t bits = (counter + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

#endif
