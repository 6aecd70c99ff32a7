/* Direct addressing, which counts the directions of a long group without hashing, when their terms
 * are tiny, as on a grid. It takes one look-up each, in a table of about 2·D² bytes.
 *
 * The direction (a, b) has the key t = ±a / (|a| + |b|) in [−1, 1], signed as a·b; the two ends are
 * one direction. If |a| + |b| ≤ D, different keys are at least 1/D² apart. Times D² + 1 they are
 * over 1 + 2^-18 apart, far more than rounding can undo, so each gets a slot of its own. */
#ifndef VCG_COUNT_TINY_TERMS_H
#define VCG_COUNT_TINY_TERMS_H

#include "linear/count/repeats.h"

enum { DIRECT_REACH = 500, DIRECT_SLOTS = 2 * (DIRECT_REACH * DIRECT_REACH + 1) + 1 };
enum { DIRECT_CHUNK = 128 };

typedef struct {
    uint8_t *seen; /* for each slot, the stamp of the last group that had it */
    uint8_t stamp;
    size_t used;
} direct_table;

typedef struct {
    double low, high;
} interval;

static inline double larger(double a, double b) { return a > b ? a : b; }
static inline double smaller(double a, double b) { return a < b ? a : b; }

static inline interval interval_of(const double *values, int size) {
    interval range = {values[0], values[0]};
    for (int j = 1; j < size; j++)
        range = (interval){smaller(range.low, values[j]), larger(range.high, values[j])};
    return range;
}

/* The most that |a·x − b·y| can be. */
static inline double largest_cross(double a, interval x, double b, interval y) {
    double above = larger(a * x.low, a * x.high) - smaller(b * y.low, b * y.high);
    double below = larger(b * y.low, b * y.high) - smaller(a * x.low, a * x.high);
    return larger(above, below);
}

/* Writes keys that hold their slot in their low bits. Returns the lanes where both terms are 0. */
static inline lane_mask direct_keys(double *keys, lanes a, lanes b, double scale) {
    lanes sum = lanes_add(b, lanes_or(lanes_abs(a), lanes_and(b, lanes_all(-0.0))));
    lanes_store(keys,
                lanes_mul_add(lanes_div(a, sum), lanes_all(scale), lanes_all(0x1p52 + scale)));
    return lanes_equal(sum, lanes_all(0));
}

static inline void direct_open(direct_table *table, double scale) {
    if (2 * (size_t)scale >= table->used) table->used = 2 * (size_t)scale + 1;
    if (++table->stamp) return;
    memset(table->seen, 0, table->used);
    table->stamp = 1;
}

/* Returns how many of the keys are new to the group. */
static inline int direct_enter(direct_table *table, const double *keys, int size) {
    uint8_t *seen = table->seen, stamp = table->stamp;
    int distinct = 0;
    VCG_UNROLL(4)
    for (int j = 0; j < size; j++) {
        uint32_t slot = (uint32_t)key_at(keys, j);
        distinct += seen[slot] < stamp;
        seen[slot] = stamp;
    }
    return distinct;
}

static inline bool direct_has_both_ends(const direct_table *table, double scale) {
    return table->seen[0] == table->stamp && table->seen[2 * (size_t)scale] == table->stamp;
}

#endif
