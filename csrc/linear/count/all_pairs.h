/* Repeated keys, found by comparing all pairs of their 32-bit tags, WORDS² pairs an instruction. A
 * group of n keys takes n²/512 instructions, so a long one is first split by the bits of its tags.
 * Equal tags only make suspects. */
#ifndef VCG_COUNT_ALL_PAIRS_H
#define VCG_COUNT_ALL_PAIRS_H

#include "linear/count/columns.h"

/* The most tags to compare without splitting. */
enum { MOST_IN_PART = 192 };

/* `look_back` reads this many keys at a time, so as many places must exist before the first. */
enum { LOOK_BACK = 4 * LANES };

static inline unsigned words_before(int j, int end) {
    return (1u << (end - j < WORDS ? end - j : WORDS)) - 1;
}

/* Of the tags from j on, those that equal an earlier one from `start` on. */
static inline unsigned tags_met_before(const uint32_t *tags, int start, int j, int end) {
    words own = words_load(tags + j);
    unsigned met = words_repeated(own);
    for (int i = start; i < j; i += WORDS) met |= words_among(own, words_load(tags + i));
    return met & words_before(j, end);
}

/* Whether the tags certainly differ. It overwrites them, and uses `room` places of `spare`. */
static bool tags_differ(uint32_t *tags, int size, uint32_t bit, uint32_t *spare, int room) {
    for (; size > MOST_IN_PART; bit >>= 1) {
        if (!bit || room < size + WORDS) return false;
        int clear = 0, set = 0, j = 0;
        for (; j + WORDS <= size; j += WORDS) {
            words some = words_load(tags + j);
            unsigned bits = words_with_bit(some, bit);
            clear += words_keep(tags + clear, some, bits ^ 0xffff);
            set += words_keep(spare + set, some, bits);
        }
        words some = words_load(tags + j);
        unsigned bits = words_with_bit(some, bit), live = words_before(j, size);
        size = clear + words_keep(tags + clear, some, ~bits & live);
        set += words_keep(spare + set, some, bits & live);
        int taken = (set / WORDS + 1) * WORDS;
        if (!tags_differ(spare, set, bit >> 1, spare + taken, room - taken)) return false;
    }
    unsigned met = 0;
    for (int j = 0; j < size; j += WORDS) met |= tags_met_before(tags, 0, j, size);
    return !met;
}

/* The place of the latest key before j and from `start` on that equals it, or -1. No key is NaN. */
static inline int look_back(const double *keys, int start, int j) {
    lanes key = lanes_all(keys[j]);
    uint32_t equal;
    do {
        j -= LOOK_BACK;
        equal = 0;
        for (int k = 0; k < LOOK_BACK; k += LANES)
            equal |= mask_bits(lanes_equal(key, lanes_load(keys + j + k))) << k;
    } while (!equal & (j > start));
    int place = j + vcg_highest_bit(equal | 1);
    return equal && place >= start ? place : -1;
}

#endif
