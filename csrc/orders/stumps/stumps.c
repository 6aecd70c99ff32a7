/* A split is known by its smaller side, which is what a cut takes away in one of the directions. So
 * all directions advance together to the middle, and those that have taken the same set form a
 * class. A hash suggests the class. The proof compares the rows taken since the two directions
 * were last in one class, so that columns which mostly agree cost O(1) a cut. */
#include "orders/stumps/stumps.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "orders/point_sets.h"

enum { NONE = -1 };

typedef struct {
    const vcg_orders *orders;
    size_t directions, slots;
    int32_t *leaders; /* by depth and direction: the first direction of its class, or NONE */
    int32_t *table;   /* the leaders at this depth, by hash */
    uint64_t *hashes;
    uint8_t *marks;
} sweep;

static bool same_set(const sweep *s, size_t a, size_t b, size_t depth) {
    size_t agreed = depth - 1;
    for (; agreed; agreed--) {
        const int32_t *leaders = s->leaders + agreed * s->directions;
        if (leaders[a] != NONE && leaders[a] == leaders[b]) break;
    }
    bool same = true;
    for (size_t i = agreed; i < depth; i++) s->marks[vcg_row_at(s->orders, a, i)] = 1;
    for (size_t i = agreed; i < depth; i++) same &= s->marks[vcg_row_at(s->orders, b, i)];
    for (size_t i = agreed; i < depth; i++) s->marks[vcg_row_at(s->orders, a, i)] = 0;
    return same;
}

static size_t find_leader(const sweep *s, size_t direction, size_t depth, uint64_t hash_mask) {
    uint64_t hash = s->hashes[direction] & hash_mask;
    for (size_t slot = hash;; slot++) {
        int32_t *entry = &s->table[slot & (s->slots - 1)];
        if (*entry == NONE) {
            *entry = (int32_t)direction;
            return direction;
        }
        size_t other = (size_t)*entry;
        if ((s->hashes[other] & hash_mask) == hash && same_set(s, other, direction, depth))
            return other;
    }
}

static vcg_status run(const sweep *s, uint64_t hash_mask, uint8_t *fresh, vcg_stop *stop) {
    size_t size = s->orders->size;
    for (size_t depth = 1; 2 * depth <= size; depth++) {
        if (vcg_stopped(stop)) return VCG_STOPPED;
        memset(s->table, NONE, s->slots * sizeof *s->table);
        int32_t *leaders = s->leaders + depth * s->directions;
        for (size_t d = 0; d < s->directions; d++) {
            s->hashes[d] += vcg_splitmix(vcg_row_at(s->orders, d, depth - 1));
            leaders[d] = NONE;
            if (!vcg_can_cut(s->orders, d, depth)) continue;
            leaders[d] = (int32_t)find_leader(s, d, depth, hash_mask);
            /* In the very middle, both directions of a column mark the same place or neither. */
            if ((size_t)leaders[d] == d) fresh[d / 2 * size + (d & 1 ? size - depth : depth)] = 1;
        }
    }
    return VCG_OK;
}

vcg_status vcg_fresh_cuts(const vcg_orders *orders, uint64_t hash_mask, uint8_t *fresh,
                          vcg_stop *stop) {
    sweep s = {.orders = orders, .directions = 2 * orders->dim, .slots = 8};
    while (s.slots < 8 * s.directions) s.slots *= 2;
    s.leaders = malloc((orders->size / 2 + 1) * s.directions * sizeof *s.leaders);
    s.table = malloc(s.slots * sizeof *s.table);
    s.hashes = calloc(s.directions, sizeof *s.hashes);
    s.marks = calloc(orders->size, 1);
    vcg_status status = VCG_NO_MEMORY;
    if (s.leaders && s.table && s.hashes && s.marks) status = run(&s, hash_mask, fresh, stop);
    free(s.leaders);
    free(s.table);
    free(s.hashes);
    free(s.marks);
    return status;
}
