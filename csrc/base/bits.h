/* Bit positions within a word. */
#ifndef VCG_BITS_H
#define VCG_BITS_H

#include <stdint.h>

#include "base/compiler.h"

/* The positions of the set bits of each number below 16. */
static const int32_t vcg_set_bits[16][4] = {
    {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};

#endif
