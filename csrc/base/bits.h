/* Bit positions within a word. */
#ifndef VCG_BITS_H
#define VCG_BITS_H

#include <stdint.h>

/* The positions of the set bits of each number below 16. */
static const int32_t vcg_set_bits[16][4] = {
    {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};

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

/* By halving sums, since not every processor that we build for has the instruction. */
static inline uint64_t vcg_bit_count(uint64_t word) {
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
    word = (word + (word >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return word * UINT64_C(0x0101010101010101) >> 56;
}

#endif
