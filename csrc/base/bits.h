/* Bit positions within a word. */
#ifndef VCG_BITS_H
#define VCG_BITS_H

#include <stdint.h>

/* The position of the lowest set bit of a nonzero word. */
static inline int vcg_lowest_bit(uint64_t word) {
#ifdef __GNUC__
    return __builtin_ctzll(word);
#else
    int position = 0;
    while (!(word >> position & 1)) position++;
    return position;
#endif
}

#endif
