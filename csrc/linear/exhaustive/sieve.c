#include "linear/exhaustive/sieve.h"

#include <stdlib.h>

#include "base/bits.h"

#define WORD_ROWS 6

typedef struct {
    /* By a set of six rows: the labellings that give them all 1, and its bits read in base 3. */
    uint64_t ones[64], zeros[64];
    uint32_t ternary[64];
    uint64_t *refuted;
} sieve;

static void prepare(sieve *s) {
    s->ones[0] = s->zeros[0] = UINT64_MAX;
    s->ternary[0] = 0;
    for (uint32_t row = 0, power = 1; row < WORD_ROWS; row++, power *= 3)
        for (uint32_t rest = 0; rest < 1u << row; rest++) {
            s->ones[rest | 1u << row] = s->ones[rest] & vcg_subsets_holding[row];
            s->zeros[rest | 1u << row] = s->zeros[rest] & ~vcg_subsets_holding[row];
            s->ternary[rest | 1u << row] = s->ternary[rest] + power;
        }
}

static inline uint32_t ternary(const sieve *s, uint32_t rows) {
    return s->ternary[rows >> WORD_ROWS & 63] + 729 * s->ternary[rows >> 2 * WORD_ROWS];
}

static inline void mark(sieve *s, uint32_t ones, uint32_t zeros) {
    uint64_t labellings = s->ones[ones & 63] & s->zeros[zeros & 63];
    s->refuted[ternary(s, zeros) + 2 * ternary(s, ones)] |= labellings;
}

static uint64_t count_unmarked(uint64_t *table, size_t words, uint64_t labellings) {
    if (words == 1) {
        uint64_t count = 0;
        for (uint64_t left = labellings & ~*table; left; left &= left - 1) count++;
        return count;
    }
    size_t third = words / 3;
    for (size_t i = 0; i < third; i++) {
        table[third + i] |= table[i];
        table[2 * third + i] |= table[i];
    }
    return count_unmarked(table + third, third, labellings) +
           count_unmarked(table + 2 * third, third, labellings);
}

vcg_status vcg_sieve(const vcg_circuit *circuits, size_t count, uint32_t prefix, size_t open,
                     uint64_t *feasible, vcg_stop *stop) {
    size_t words = 1;
    for (size_t row = WORD_ROWS; row < open; row++) words *= 3;
    sieve s = {.refuted = calloc(words, sizeof *s.refuted)};
    if (!s.refuted) return VCG_NO_MEMORY;
    prepare(&s);
    uint32_t rest = (1u << open) - 1, ones = prefix << open, zeros = ~(ones | rest);
    for (size_t i = 0; i < count && !vcg_stopped(stop); i++) {
        uint32_t plus = circuits[i].plus, minus = circuits[i].minus;
        if (!((plus & zeros) | (minus & ones))) mark(&s, plus & rest, minus & rest);
        if (!((minus & zeros) | (plus & ones))) mark(&s, minus & rest, plus & rest);
    }
    uint64_t labellings = open < WORD_ROWS ? (UINT64_C(1) << (1u << open)) - 1 : UINT64_MAX;
    *feasible = count_unmarked(s.refuted, words, labellings);
    free(s.refuted);
    return vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
