#include "orders/tree_sets/labellings.h"

struct vcg_memo {
    vcg_memo *next;
    vcg_set_list list;
    size_t depth;
    uint64_t set[];
};

static size_t members(const uint64_t *set, size_t words) {
    size_t count = 0;
    for (size_t w = 0; w < words; w++) count += vcg_ones(set[w]);
    return count;
}

static void stumps(vcg_lister *l, const uint64_t *set, vcg_set_list *out) {
    size_t words = l->store.words, size = l->points.size, first = 0, distinct = 0;
    while (!set[first]) first++;
    uint64_t first_bit = set[first] & -set[first];
    if (!vcg_list_reserve(&l->store, out, 1)) return;
    memset(out->sets, 0, words * sizeof *set);
    out->count = 1;
    for (size_t j = 0; j < l->points.dim && !vcg_store_halted(&l->store, 4 * size); j++) {
        const int32_t *rows = l->points.rows + j * size, *ranks = l->points.ranks + j * size;
        size_t begin = out->count;
        if (!vcg_list_reserve(&l->store, out, (size_t)ranks[rows[size - 1]] + 1)) return;
        /* The set under construction is the one after the list's last. */
        uint64_t *below = memset(out->sets + begin * words, 0, words * sizeof *set);
        int32_t previous = -1;
        for (size_t i = 0; i < size; i++) {
            size_t row = (size_t)rows[i];
            if (!(set[row / 64] & vcg_bit(row))) continue;
            if (previous >= 0 && ranks[row] != previous) {
                below = memcpy(below + words, below, words * sizeof *set);
                out->count++;
            }
            below[row / 64] |= vcg_bit(row);
            previous = ranks[row];
        }
        for (uint64_t *cut = out->sets + begin * words; cut < below; cut += words)
            if (cut[first] & first_bit)
                for (size_t w = 0; w < words; w++) cut[w] ^= set[w];
        if (out->count < 2 * distinct + 4096) continue;
        vcg_list_unique(&l->store, out);
        distinct = out->count;
    }
    vcg_list_unique(&l->store, out);
}

static vcg_memo **chain_of(const vcg_lister *l, const uint64_t *set, size_t depth) {
    return &l->chains[(vcg_hash_set(set, l->store.words) + depth) & (l->chain_count - 1)];
}

static void remember(vcg_lister *l, vcg_memo *memo) {
    vcg_memo **chain = chain_of(l, memo->set, memo->depth);
    memo->next = *chain;
    *chain = memo;
}

static void more_chains(vcg_lister *l) {
    size_t count = l->chain_count, wanted = count ? 4 * count : 64;
    vcg_memo **old = l->chains, **chains = vcg_store_grow(&l->store, NULL, 0, wanted * sizeof *old);
    if (!chains) return;
    for (size_t i = 0; i < wanted; i++) chains[i] = NULL;
    l->chains = chains, l->chain_count = wanted;
    for (size_t i = 0; i < count; i++)
        for (vcg_memo *memo = old[i], *next; memo; memo = next)
            next = memo->next, remember(l, memo);
    free(old);
}

/* The same list as vcg_tree_labellings, which the lister owns. */
static vcg_set_list recall(vcg_lister *l, const uint64_t *set, size_t depth) {
    size_t bytes = l->store.words * sizeof *set, size = members(set, l->store.words);
    if (depth >= size) depth = size > 1 ? size - 1 : 1;
    for (vcg_memo *memo = *chain_of(l, set, depth); memo; memo = memo->next)
        if (memo->depth == depth && !memcmp(memo->set, set, bytes)) return memo->list;
    vcg_memo *memo = vcg_store_grow(&l->store, NULL, 0, sizeof *memo + bytes);
    if (!memo) return (vcg_set_list){0};
    memo->list = (vcg_set_list){0}, memo->depth = depth;
    memcpy(memo->set, set, bytes);
    vcg_tree_labellings(l, set, depth, &memo->list);
    if (++l->remembered > l->chain_count) more_chains(l);
    remember(l, memo);
    return memo->list;
}

/* Adds each labelling of the first point's side with each of the other side, `cut`. */
static void add_products(vcg_set_store *store, vcg_set_list near, vcg_set_list far,
                         const uint64_t *cut, vcg_set_list *out) {
    size_t words = store->words;
    if (!vcg_list_reserve(store, out, 2 * near.count * far.count)) return;
    for (size_t a = 0; a < near.count && !vcg_store_halted(store, 4 * far.count * words); a++) {
        uint64_t *next = out->sets + out->count * words;
        for (size_t b = 0; b < far.count; b++, next += 2 * words) {
            for (size_t w = 0; w < words; w++) {
                next[w] = near.sets[a * words + w] | far.sets[b * words + w];
                next[words + w] = next[w] ^ cut[w];
            }
        }
        out->count += 2 * far.count;
    }
}

/* Which of the cuts is the most even. */
static size_t most_even(vcg_set_list cuts, size_t size, size_t words) {
    size_t best = 1, most = 0;
    for (size_t i = 1; i < cuts.count; i++) {
        size_t side = members(cuts.sets + i * words, words);
        if (side * (size - side) > most) best = i, most = side * (size - side);
    }
    return best;
}

void vcg_tree_labellings(vcg_lister *l, const uint64_t *set, size_t depth, vcg_set_list *out) {
    vcg_set_store *store = &l->store;
    stumps(l, set, out);
    size_t words = store->words, size = members(set, words), distinct = out->count;
    uint64_t all = size <= 64 ? UINT64_C(1) << (size - 1) : UINT64_MAX;
    if (depth == 1 || distinct == 1 || distinct == all || store->status != VCG_OK) return;
    vcg_set_list cuts = *out;
    *out = (vcg_set_list){0}, distinct = 0;
    /* The most even cut goes first, since it may shatter the set and so end the search. */
    size_t start = most_even(cuts, size, words) - 1;
    for (size_t i = 0; i + 1 < cuts.count && distinct < all && !vcg_store_halted(store, 100); i++) {
        /* The constant's place serves for the side of the first point. */
        uint64_t *cut = cuts.sets + (1 + (start + i) % (cuts.count - 1)) * words, *rest = cuts.sets;
        for (size_t w = 0; w < words; w++) rest[w] = set[w] ^ cut[w];
        vcg_set_list near = recall(l, rest, depth - 1), far = recall(l, cut, depth - 1);
        add_products(store, near, far, cut, out);
        if (out->count < 2 * distinct && i + 2 < cuts.count) continue;
        if (i) vcg_list_unique(store, out);
        distinct = out->count;
    }
    vcg_list_free(store, &cuts);
}

void vcg_lister_begin(vcg_lister *l, vcg_ranked points, size_t most_bytes, vcg_stop *stop) {
    size_t words = (points.size + 63) / 64;
    *l = (vcg_lister){.points = points};
    l->store = (vcg_set_store){.words = words, .bytes_left = most_bytes, .stop = stop};
    more_chains(l);
    if (!vcg_list_reserve(&l->store, &l->whole, 1)) return;
    memset(l->whole.sets, 0, words * sizeof *l->whole.sets);
    for (size_t row = 0; row < points.size; row++) l->whole.sets[row / 64] |= vcg_bit(row);
}

void vcg_lister_end(vcg_lister *l) {
    for (size_t i = 0; i < l->chain_count; i++) {
        for (vcg_memo *memo = l->chains[i], *next; memo; memo = next) {
            next = memo->next;
            free(memo->list.sets);
            free(memo);
        }
    }
    free(l->chains);
    free(l->whole.sets);
    free(l->store.table);
}

vcg_status vcg_count_tree_labellings(vcg_ranked points, size_t depth, size_t most_bytes,
                                     uint64_t *half, vcg_stop *stop) {
    vcg_lister lister;
    vcg_set_list all = {0};
    vcg_lister_begin(&lister, points, most_bytes, stop);
    if (lister.store.status == VCG_OK) vcg_tree_labellings(&lister, lister.whole.sets, depth, &all);
    *half = all.count;
    free(all.sets);
    vcg_lister_end(&lister);
    return lister.store.status;
}
