/* The search for a shattered set of a given size, shared among threads by the set's last item.
 *
 * A dense system has one bit table. In a sparse one, only the few items that share enough rules
 * with the last one can join it, and they get a small table of their own. */
#ifndef VCG_SHATTER_H
#define VCG_SHATTER_H

#include "base/control.h"
#include "finite/incidence.h"

typedef struct {
    vcg_incidence by_item, by_rule;
    /* The words of the whole system's bit table, or NULL if it is sparse. */
    const uint64_t *words;
    unsigned size;
    uint64_t most_steps, most_bytes;
    vcg_atomic next_item, least_found, steps;
} vcg_shatter_job;

/* Sets the bits of the whole system's table, whose words are zero on entry. */
void vcg_fill_bit_table(const vcg_incidence *by_item, uint64_t *words);

void vcg_shatter_begin(vcg_shatter_job *job);

uint64_t vcg_shatter_steps(vcg_shatter_job *job);

/* One thread's share. If it finds a set, `items` holds it, from the last item down; otherwise
 * items[0] is -1. Of all threads' sets, the one with the least last item is the same in every run.
 * VCG_UNDECIDED means that the steps or the bytes did not suffice. */
vcg_status vcg_shatter_run(vcg_shatter_job *job, int64_t *items, vcg_stop *stop);

#endif
