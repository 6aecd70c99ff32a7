/* Tables of bits. */
#ifndef VCG_BITS_H
#define VCG_BITS_H

#include <stdint.h>

/* The positions of the set bits of each number below 16. */
static const int32_t vcg_set_bits[16][4] = {
    {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};

/* With a bit of a word for each subset of six things, the subsets that hold each thing. */
static const uint64_t vcg_subsets_holding[6] = {
    0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
    0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
};

#endif
