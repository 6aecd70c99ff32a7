/* Find the repeated keys within each of many short groups, with one pass over all of them.
 *
 * Keys get serial numbers that only grow, and a hash table keeps the latest serial of each slot.
 * A serial from before the key's group means an empty slot, so the table needs no clearing, and
 * the pass has no branch. The few keys that met an occupied slot follow its chain afterwards. */
#ifndef VCG_COUNT_REPEATS_H
#define VCG_COUNT_REPEATS_H

#include "linear/count/columns.h"
#include "base/control.h"

/* Groups are collected until they hold this many keys, which still fit the first-level cache. */
enum { BATCH = 512 };

typedef struct {
    double *keys; /* compared by their bits */
    int32_t *group_starts, *chain, *table, *suspects;
    int size, shift;
    int start_mask; /* a long group that is alone stores its start only BLOCK times */
    int32_t base; /* the serial of keys[0] */
} batch;

static inline size_t batch_capacity(int longest_group) {
    return (size_t)longest_group + BATCH + BLOCK;
}

static inline bool batch_init(batch *b, int longest_group) {
    int bits = 9;
    while ((1 << bits) / (bits < 13 ? 24 : bits < 17 ? 6 : 2) < longest_group) bits++;
    size_t capacity = batch_capacity(longest_group);
    *b = (batch){.keys = aligned_doubles(capacity),
                 .group_starts = calloc(capacity, sizeof(int32_t)),
                 .chain = calloc(capacity, sizeof(int32_t)),
                 .suspects = malloc(capacity * sizeof(int32_t)),
                 .table = calloc((size_t)1 << bits, sizeof(int32_t)),
                 .shift = 64 - bits,
                 .base = 1};
    return b->keys && b->group_starts && b->chain && b->suspects && b->table;
}

static inline void batch_free(batch *b) {
    free(b->keys);
    free(b->group_starts);
    free(b->chain);
    free(b->suspects);
    free(b->table);
}

/* Where the next group goes. It counts once its length is added to the batch's size. */
typedef struct {
    double *keys;
    int32_t *starts, serial;
    int mask;
} group;

static inline group batch_open(batch *b, int length) {
    b->start_mask = length >= BATCH && !b->size ? BLOCK - 1 : -1;
    return (group){b->keys + b->size, b->group_starts + b->size, b->base + b->size, b->start_mask};
}

/* Claim LANES keys from place j on. */
static inline void group_claim(group g, int j) {
    for (int lane = 0; lane < LANES; lane++) g.starts[(j & g.mask) + lane] = g.serial;
}

static inline int32_t batch_start(const batch *b, int j) {
    return b->group_starts[j & b->start_mask];
}

static inline uint64_t key_at(const double *keys, ptrdiff_t j) {
    uint64_t bits;
    memcpy(&bits, keys + j, sizeof bits);
    return bits;
}

static inline int32_t exchange_serial(const batch *b, ptrdiff_t j, int32_t serial) {
    int32_t *slot = b->table + (key_at(b->keys, j) * UINT64_C(0x9E3779B97F4A7C15) >> b->shift);
    int32_t previous = *slot;
    *slot = serial;
    return previous;
}

/* Enter the keys into the table. Stores limit this loop, so the chain is written in fours. */
static inline void batch_link(const batch *b) {
    int32_t serial = b->base;
    ptrdiff_t j = 0;
#pragma GCC unroll 2
    for (; j + 4 <= b->size; j += 4, serial += 4) {
        int32_t previous[4];
        for (int k = 0; k < 4; k++) previous[k] = exchange_serial(b, j + k, serial + k);
        memcpy(b->chain + j, previous, sizeof previous);
    }
    for (; j < b->size; j++, serial++) b->chain[j] = exchange_serial(b, j, serial);
}

/* Link the keys, and list those that met a key of their own group. Returns how many did. */
static inline int batch_find_suspects(const batch *shared) {
    const batch b = *shared;
    int found = 0, j = 0;
    batch_link(&b);
#ifdef VCG_LANES_AVX2
    static const int32_t clear_bits[16][4] = {{0, 1, 2, 3}, {1, 2, 3}, {0, 2, 3}, {2, 3},
                                              {0, 1, 3},    {1, 3},    {0, 3},    {3},
                                              {0, 1, 2},    {1, 2},    {0, 2},    {2},
                                              {0, 1},       {1},       {0},       {0}};
    __m128i places = _mm_setzero_si128();
    for (; j + 8 <= b.size; j += 8) {
        __m256i met = _mm256_loadu_si256((const __m256i *)(b.chain + j));
        __m256i start = _mm256_loadu_si256((const __m256i *)(b.group_starts + (j & b.start_mask)));
        int alone = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(start, met)));
        for (int half = 0; half < 2; half++, alone >>= 4) {
            __m128i offsets = _mm_loadu_si128((const __m128i *)clear_bits[alone & 15]);
            _mm_storeu_si128((__m128i *)(b.suspects + found), _mm_add_epi32(places, offsets));
            places = _mm_add_epi32(places, _mm_set1_epi32(4));
            found += _mm_popcnt_u32(~alone & 15);
        }
    }
#endif
    for (; j < b.size; j++) {
        b.suspects[found] = j;
        found += b.chain[j] >= batch_start(&b, j);
    }
    return found;
}

/* The place of the latest earlier equal key in the group of a suspect, or -1. */
static inline int batch_match(const batch *b, int j) {
    int place = j, equal;
    /* One condition, which nearly always ends the loop at once and so is predicted well. */
    do {
        place = b->chain[place] - b->base;
        equal = key_at(b->keys, place) == key_at(b->keys, j);
    } while ((b->chain[place] | -equal) >= batch_start(b, j));
    return place | (equal - 1);
}

static inline void batch_clear(batch *b) {
    b->base += b->size;
    b->size = 0;
    if (b->base > INT32_MAX / 2) {
        memset(b->table, 0, sizeof(int32_t) << (64 - b->shift));
        b->base = 1;
    }
}

#endif
