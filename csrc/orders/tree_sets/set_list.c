#include "orders/tree_sets/set_list.h"

#include "base/compiler.h"

enum { POLL_EVERY = 1 << 16, BLOCK = 64 };

void *vcg_store_grow(vcg_set_store *store, void *memory, size_t bytes, size_t new_bytes) {
    if (store->status != VCG_OK) return NULL;
    bool allowed = new_bytes - bytes <= store->bytes_left;
    void *grown = allowed ? realloc(memory, new_bytes) : NULL;
    if (grown) store->bytes_left -= new_bytes - bytes;
    else store->status = allowed ? VCG_NO_MEMORY : VCG_UNDECIDED;
    return grown;
}

bool vcg_list_reserve(vcg_set_store *store, vcg_set_list *list, size_t more) {
    if (list->count + more <= list->room) return store->status == VCG_OK;
    size_t room = list->count + more + list->count / 2 + 8, each = store->words * sizeof(uint64_t);
    uint64_t *sets = vcg_store_grow(store, list->sets, list->room * each, room * each);
    if (sets) list->sets = sets, list->room = room;
    return sets;
}

void vcg_list_free(vcg_set_store *store, vcg_set_list *list) {
    store->bytes_left += list->room * store->words * sizeof(uint64_t);
    free(list->sets);
    *list = (vcg_set_list){0};
}

VCG_SPECIALISED void unique(vcg_set_store *store, vcg_set_list *list, size_t mask, size_t words) {
    uint32_t *table = store->table;
    uint64_t *sets = list->sets;
    size_t kept = 0, count = list->count, slots[BLOCK];
    for (size_t i = 0; i < count; i++) {
        if (i % POLL_EVERY == 0 && vcg_store_halted(store, 0)) break;
        const uint64_t *set = sets + i * words;
        /* Hashes are taken a block ahead, so that a mispredicted probe does not hold them up. */
        if (i % BLOCK == 0) {
            for (size_t k = 0; k < BLOCK && i + k < count; k++) {
                slots[k] = vcg_hash_set(set + k * words, words) & mask;
                VCG_PREFETCH(table + slots[k]);
                VCG_PREFETCH_AHEAD(set + k * words, BLOCK * words * sizeof *set);
            }
        }
        size_t slot = slots[i % BLOCK];
        for (; table[slot]; slot = (slot + 1) & mask) {
            const uint64_t *other = sets + (table[slot] - 1) * words;
            uint64_t difference = 0;
            for (size_t w = 0; w < words; w++) difference |= set[w] ^ other[w];
            if (!difference) break;
        }
        if (table[slot]) continue;
        for (size_t w = 0; w < words; w++) sets[kept * words + w] = set[w];
        table[slot] = (uint32_t)++kept;
    }
    list->count = kept;
}

void vcg_list_unique(vcg_set_store *store, vcg_set_list *list) {
    /* A table that fits the cache can be sparser, which saves mispredicted probes. */
    size_t slots = 16, wanted = list->count * (list->count < POLL_EVERY ? 6 : 2);
    while (slots < wanted) slots *= 2;
    if (slots > store->slots) {
        size_t each = sizeof *store->table;
        uint32_t *table = vcg_store_grow(store, store->table, store->slots * each, slots * each);
        if (table) store->table = table, store->slots = slots;
    }
    size_t steps_each = (list->count < POLL_EVERY ? 12 : 60) + 2 * store->words;
    if (vcg_store_halted(store, list->count * steps_each)) return;
    memset(store->table, 0, slots * sizeof *store->table);
    if (store->words == 1) unique(store, list, slots - 1, 1);
    else if (store->words == 2) unique(store, list, slots - 1, 2);
    else if (store->words == 3) unique(store, list, slots - 1, 3);
    else unique(store, list, slots - 1, store->words);
}
