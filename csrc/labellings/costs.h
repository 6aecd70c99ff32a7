/* The cost of the points that a packed row labels wrongly, by a bit count per word and digit. */
#ifndef VCG_COSTS_H
#define VCG_COSTS_H

#include <stddef.h>

#include "base/control.h"

typedef struct {
    size_t words, digit_count;
    /* The wanted labels, and a row for each binary digit of the costs, whose sum is below 2^63. */
    const uint64_t *wanted, *digits;
} vcg_target;

typedef struct {
    uint64_t cost;
    int64_t state, option;
} vcg_choice;

/* For each state, the cost of the points wrong in base | (mask & option) for all options. */
void vcg_forced_costs(const vcg_target *target, const uint64_t *base, const uint64_t *mask,
                      size_t states, uint64_t *costs);

/* Replaces `best` by the first of the cheapest base | (mask & option), if that is cheaper. */
vcg_status vcg_cheapest(const vcg_target *target, const uint64_t *base, const uint64_t *mask,
                        size_t states, const uint64_t *options, size_t option_count,
                        vcg_choice *best, vcg_stop *stop);

#endif
