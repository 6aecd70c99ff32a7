#include "orders/tree_sets/pieces.h"

static uint32_t linear_hash(const uint64_t *set, size_t words, const uint32_t *of_point) {
    uint32_t hash = 0;
    for (size_t w = 0; w < words; w++)
        for (uint64_t rest = set[w]; rest; rest &= rest - 1)
            hash ^= of_point[64 * w + (size_t)vcg_lowest_bit(rest)];
    return hash;
}

static void add_complements(vcg_set_store *store, vcg_set_list *list, const uint64_t *side) {
    size_t words = store->words, cells = list->count * words;
    if (!vcg_list_reserve(store, list, list->count)) return;
    for (size_t i = 0; i < cells; i += words)
        for (size_t w = 0; w < words; w++) list->sets[cells + i + w] = list->sets[i + w] ^ side[w];
    list->count *= 2;
}

/* Hashes a list, and sorts it into its place by counting. */
static void file_list(vcg_set_store *store, vcg_set_list list, const uint32_t *of_point,
                      vcg_pieces *p, size_t begin) {
    size_t words = p->words, shift = 32 - vcg_highest(list.count);
    uint32_t *index = memset(p->index + begin, 0, list.count * sizeof *index);
    uint32_t *hashes = malloc(list.count * sizeof *hashes);
    if (!hashes) store->status = VCG_NO_MEMORY;
    for (size_t i = 0; i < list.count && !vcg_store_halted(store, 30 * words); i++) {
        hashes[i] = linear_hash(list.sets + i * words, words, of_point);
        index[(uint64_t)hashes[i] >> shift]++;
    }
    for (size_t i = 1; i < list.count; i++) index[i] += index[i - 1];
    for (size_t i = 0; i < list.count && !vcg_store_halted(store, 10); i++) {
        size_t place = begin + --index[(uint64_t)hashes[i] >> shift];
        p->hashes[place] = hashes[i];
        memcpy(p->sets + place * words, list.sets + i * words, words * sizeof *p->sets);
    }
    free(hashes);
}

/* Makes room for `wanted` sets in the arrays of the pieces, which have it for `room`. */
static void widen(vcg_set_store *store, vcg_pieces *p, size_t *room, size_t wanted) {
    if (wanted <= *room) return;
    wanted += wanted / 4;
    size_t each = p->words * sizeof *p->sets, small = sizeof(uint32_t);
    void *grown = vcg_store_grow(store, p->sets, *room * each, wanted * each);
    if (grown) p->sets = grown;
    grown = vcg_store_grow(store, p->hashes, *room * small, wanted * small);
    if (grown) p->hashes = grown;
    grown = vcg_store_grow(store, p->index, *room * small, wanted * small);
    if (grown) p->index = grown;
    *room = wanted;
}

static void build(vcg_lister *l, vcg_set_list cuts, size_t depth, const uint32_t *of_point,
                  vcg_pieces *p) {
    vcg_set_store *store = &l->store;
    size_t filled = 0, room = 0;
    for (size_t i = 1; i < cuts.count && store->status == VCG_OK; i++, p->count++) {
        uint64_t *cut = cuts.sets + i * p->words, *rest = cuts.sets;
        for (size_t w = 0; w < p->words; w++) rest[w] = l->whole.sets[w] ^ cut[w];
        vcg_set_list sides[2] = {{0}, {0}};
        vcg_tree_labellings(l, rest, depth - 1, &sides[0]);
        vcg_tree_labellings(l, cut, depth - 1, &sides[1]);
        add_complements(store, &sides[1], cut);
        widen(store, p, &room, filled + sides[0].count + sides[1].count);
        size_t shorter = sides[1].count < sides[0].count;
        for (size_t k = 0; k < 2 && store->status == VCG_OK; k++) {
            file_list(store, sides[k ^ shorter], of_point, p, filled);
            p->ends[2 * p->count + k] = filled += sides[k ^ shorter].count;
        }
        vcg_list_free(store, &sides[0]);
        vcg_list_free(store, &sides[1]);
    }
}

vcg_status vcg_pieces_build(vcg_ranked points, size_t depth, size_t most_bytes, vcg_pieces *pieces,
                            vcg_stop *stop) {
    vcg_lister lister;
    vcg_set_store *store = &lister.store;
    vcg_set_list cuts = {0};
    vcg_lister_begin(&lister, points, most_bytes, stop);
    *pieces = (vcg_pieces){.words = store->words};
    if (store->status == VCG_OK) vcg_tree_labellings(&lister, lister.whole.sets, 1, &cuts);
    pieces->ends = vcg_store_grow(store, NULL, 0, 2 * cuts.count * sizeof *pieces->ends);
    uint32_t *of_point = vcg_store_grow(store, NULL, 0, points.size * sizeof *of_point);
    if (store->status == VCG_OK) {
        for (size_t row = 0; row < points.size; row++) of_point[row] = (uint32_t)vcg_splitmix(row);
        build(&lister, cuts, depth, of_point, pieces);
    }
    free(of_point);
    free(cuts.sets);
    vcg_lister_end(&lister);
    return store->status;
}

void vcg_pieces_free(vcg_pieces *pieces) {
    free(pieces->ends);
    free(pieces->sets);
    free(pieces->hashes);
    free(pieces->index);
}
