/* Branch and bound for a shattered set of a given size, on 64 candidate items at a time. Among n
 * items, a set of size T takes O(n^T) nodes at worst.
 *
 * The k items chosen so far split the rules into 2^k cells. If they and one more item are part of
 * a shattered set of size T, that item is 1 in at least 2^(T-k-1) rules of every cell, and 0 in as
 * many. An item that fails this test is dropped from the whole subtree. */
#ifndef VCG_BRANCH_H
#define VCG_BRANCH_H

#include <stddef.h>
#include <stdint.h>

#include "base/control.h"

/* Rules are numbered in 31 bits, so no larger set is shattered. */
#define VCG_MOST_SHATTERED 30

/* Bit i % 64 of words[i / 64 * rules + r] is the label that rule r gives to item i. */
typedef struct {
    size_t rules;
    const uint64_t *words;
} vcg_bit_table;

/* Told of the steps as they are spent. It ends the search by returning true. */
typedef struct {
    bool (*spend)(void *context, uint64_t steps);
    void *context;
} vcg_overseer;

/* Looks for `size` ≥ 2 shattered items of which `last` is the greatest. */
vcg_status vcg_find_set(const vcg_bit_table *table, size_t last, unsigned size, bool *found,
                        int64_t *items, const vcg_overseer *overseer);

#endif
