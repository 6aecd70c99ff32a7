/* The one place that forms a 128-bit product. */
#ifndef VCG_MULTIPLY_H
#define VCG_MULTIPLY_H

#include <stdint.h>

/* Returns the low word of a·b and stores the high word. */
static inline uint64_t vcg_multiply(uint64_t a, uint64_t b, uint64_t *high) {
#ifdef __SIZEOF_INT128__
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    *high = (uint64_t)(product >> 64);
#else
    uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
    *high = a1 * b1 + (middle >> 32) + ((a0 * b1 + (uint32_t)middle) >> 32);
#endif
    return a * b;
}

#endif
