/* A set of packed rows by linear probing. A row takes its own words and 16 to 32 bytes more. */
#ifndef VCG_ROW_SET_H
#define VCG_ROW_SET_H

#include <stddef.h>

#include "base/control.h"

/* Start with zeros in all fields but `words`, which is at least 1. */
typedef struct {
    size_t words, count;
    /* The rows in the order of their first insertion. There is room for half as many as slots. */
    uint64_t *rows;
    /* 0, or the upper half of a row's hash above its place plus 1. */
    uint64_t *slots;
    int slot_bits;
} vcg_row_set;

void vcg_row_set_free(vcg_row_set *set);

/* Inserts those rows, of `bytes` bytes each, whose hash falls in one of several equal shards. */
vcg_status vcg_row_set_add(vcg_row_set *set, const uint8_t *rows, size_t count, size_t bytes,
                           uint32_t shard, uint32_t shards, vcg_stop *stop);

/* Inserts base[s] | (mask[s] & options[o]) for each block's s and o. A block is four numbers: the
 * start and end of the states s, and those of the options o. */
vcg_status vcg_row_set_combine(vcg_row_set *set, const uint64_t *base, const uint64_t *mask,
                               const uint64_t *options, const int64_t *blocks, size_t count,
                               vcg_stop *stop);

#endif
