/* A growing list of sets of points as bits, and the removal of its repeats. */
#ifndef VCG_SET_LIST_H
#define VCG_SET_LIST_H

#include <stdlib.h>
#include <string.h>

#include "base/control.h"
#include "base/hash.h"
#include "orders/point_sets.h"

typedef struct {
    uint64_t *sets;
    size_t count, room;
} vcg_set_list;

/* What the lists of one job share. Once `status` is not VCG_OK, their contents mean nothing. It is
 * VCG_UNDECIDED if they would take more than `bytes_left`. */
typedef struct {
    size_t words, bytes_left;
    vcg_stop *stop;
    vcg_status status;
    uint32_t *table;
    size_t slots;
} vcg_set_store;

/* Counts steps, and says whether the job must end. */
static inline bool vcg_store_halted(vcg_set_store *store, uint64_t steps) {
    vcg_spend(store->stop, steps);
    if (store->status == VCG_OK && vcg_stopped(store->stop)) store->status = VCG_STOPPED;
    return store->status != VCG_OK;
}

/* Like realloc to more bytes, but a failure ends the job. */
void *vcg_store_grow(vcg_set_store *store, void *memory, size_t bytes, size_t new_bytes);

/* Makes room for `more` sets, and says whether the job goes on. */
bool vcg_list_reserve(vcg_set_store *store, vcg_set_list *list, size_t more);
void vcg_list_free(vcg_set_store *store, vcg_set_list *list);

/* Keeps the first of equal sets, in order. A hash suggests equality, and the bits decide. */
void vcg_list_unique(vcg_set_store *store, vcg_set_list *list);

VCG_SPECIALISED uint64_t vcg_hash_set(const uint64_t *set, size_t words) {
    uint64_t hash = 0;
    for (size_t w = 0; w < words; w++) hash = vcg_hash(hash ^ set[w]);
    return hash;
}

#endif
