/* A bucket is dealt into bins by the last bits of the hashes, so that each bin fits the cache while
 * its repeats are removed. */
#include "orders/tree_sets/pieces.h"

#include "base/compiler.h"

enum { BINS = 256, BLOCK = 64, LINE_BYTES = 64 };

/* The places in a piece's longer list that may match one set of its shorter list. */
typedef struct {
    uint32_t first, last;
} span;

/* The lists are far larger than the cache, so a block's matches are fetched before any is used. */
VCG_SPECIALISED void deal(const vcg_pieces *p, size_t piece, unsigned bits, uint64_t bucket,
                          vcg_set_store *store, vcg_set_list *bins, size_t words) {
    size_t begin = piece ? p->ends[2 * piece - 1] : 0, middle = p->ends[2 * piece];
    size_t length = p->ends[2 * piece + 1] - middle, indexed = vcg_highest(length), dealt = 0;
    const uint32_t *hashes = p->hashes + middle, *index = p->index + middle;
    const uint64_t *sets = p->sets + middle * words;
    size_t shift = 32 - bits, spread = indexed > bits ? (size_t)1 << (indexed - bits) : 1;
    for (size_t block = begin; block < middle; block += BLOCK) {
        size_t count = middle - block < BLOCK ? middle - block : BLOCK;
        span spans[BLOCK];
        for (size_t i = 0; i < count; i++) {
            uint64_t wanted = (uint64_t)p->hashes[block + i] >> shift ^ bucket;
            uint64_t slot = wanted << shift >> (32 - indexed);
            uint32_t last = (slot + spread) >> indexed ? (uint32_t)length : index[slot + spread];
            spans[i] = (span){index[slot], last};
            VCG_PREFETCH(hashes + index[slot]);
            VCG_PREFETCH(p->sets + (block + i) * words);
            VCG_PREFETCH(sets + index[slot] * words);
            VCG_PREFETCH_AHEAD(sets + index[slot] * words, LINE_BYTES);
        }
        for (size_t i = 0; i < count; i++) {
            uint32_t hash = p->hashes[block + i];
            const uint64_t *set = p->sets + (block + i) * words;
            for (size_t b = spans[i].first; b < spans[i].last; b++) {
                uint64_t joined_hash = hash ^ hashes[b];
                if (joined_hash >> shift != bucket) continue;
                vcg_set_list *bin = &bins[joined_hash % BINS];
                if (bin->count == bin->room && !vcg_list_reserve(store, bin, 1)) return;
                uint64_t *joined = bin->sets + bin->count++ * words;
                VCG_PREFETCH_AHEAD(joined, 2 * LINE_BYTES);
                for (size_t w = 0; w < words; w++) joined[w] = set[w] | sets[b * words + w];
                dealt++;
            }
        }
    }
    vcg_spend(store->stop, 10 * (middle - begin) + (4 + 2 * words) * dealt);
}

vcg_status vcg_pieces_join(const vcg_pieces *p, unsigned bits, uint64_t first, uint64_t last,
                           uint64_t *count, vcg_set_list *found, vcg_stop *stop) {
    vcg_set_store store = {.words = p->words, .bytes_left = SIZE_MAX, .stop = stop};
    vcg_set_list bins[BINS] = {{0}};
    *count = 0;
    for (uint64_t bucket = first; bucket < last && store.status == VCG_OK; bucket++) {
        for (size_t piece = 0; piece < p->count && !vcg_store_halted(&store, 0); piece++) {
            if (p->words == 1) deal(p, piece, bits, bucket, &store, bins, 1);
            else if (p->words == 2) deal(p, piece, bits, bucket, &store, bins, 2);
            else if (p->words == 3) deal(p, piece, bits, bucket, &store, bins, 3);
            else deal(p, piece, bits, bucket, &store, bins, p->words);
        }
        for (vcg_set_list *bin = bins; bin < bins + BINS; bin++) {
            if (!bin->count) continue;
            vcg_list_unique(&store, bin);
            *count += bin->count;
            if (found && vcg_list_reserve(&store, found, bin->count)) {
                size_t bytes = bin->count * p->words * sizeof *bin->sets;
                memcpy(found->sets + found->count * p->words, bin->sets, bytes);
                found->count += bin->count;
            }
            bin->count = 0;
        }
    }
    for (size_t i = 0; i < BINS; i++) free(bins[i].sets);
    free(store.table);
    return store.status;
}
