#include "finite/branch.h"

#include <stdlib.h>
#include <string.h>

#define STEPS_PER_REPORT (1u << 20)

typedef struct {
    uint32_t start, size;
} cell;

/* The state once some items are chosen: the rules cell by cell, and the items still possible. */
typedef struct {
    uint32_t *rules;
    cell *cells;
    uint64_t *candidates;
} level;

typedef struct {
    const vcg_bit_table *table;
    const vcg_overseer *overseer;
    unsigned size;
    int64_t *items;
    uint64_t steps;
    bool halted;
    level levels[VCG_MOST_SHATTERED];
} search;

static inline bool halts(search *s) {
    if (s->steps >= STEPS_PER_REPORT && !s->halted) {
        s->halted = s->overseer->spend(s->overseer->context, s->steps);
        s->steps = 0;
    }
    return s->halted;
}

/* Adds 1 to those of 64 bit-sliced counters that `carry` marks, and returns which overflow. */
static inline uint64_t increment(uint64_t *planes, unsigned bits, uint64_t carry) {
    for (unsigned j = 0; j < bits; j++) {
        uint64_t next = planes[j] & carry;
        planes[j] ^= carry;
        carry = next;
    }
    return carry;
}

/* Those of the `wanted` items that 2^bits of the rules label 1, and as many label 0. */
static inline uint64_t balanced(const uint64_t *labels, const uint32_t *rules, size_t count,
                                uint64_t wanted, unsigned bits, uint64_t *steps) {
    uint64_t ones[VCG_MOST_SHATTERED], zeros[VCG_MOST_SHATTERED];
    for (unsigned j = 0; j < bits; j++) ones[j] = zeros[j] = 0;
    uint64_t lack_ones = wanted, lack_zeros = wanted;
    size_t i = 0;
    for (; i < count && (lack_ones | lack_zeros); i++) {
        lack_ones &= ~increment(ones, bits, labels[rules[i]]);
        lack_zeros &= ~increment(zeros, bits, ~labels[rules[i]]);
    }
    *steps += 8 + i * (1 + bits);
    return wanted & ~(lack_ones | lack_zeros);
}

/* Drops the candidates that a cell rules out, and returns how many are left. */
static size_t sift(search *s, level *at, cell c, size_t words, unsigned bits) {
    const uint32_t *rules = at->rules + c.start;
    size_t left = 0;
    for (size_t w = 0; w < words && !halts(s); w++) {
        const uint64_t *labels = s->table->words + w * s->table->rules;
        uint64_t kept = at->candidates[w], steps = 0;
        /* Nearly all time goes to the last levels, whose counters then stay in registers. */
        switch (bits) {
        case 0: kept = balanced(labels, rules, c.size, kept, 0, &steps); break;
        case 1: kept = balanced(labels, rules, c.size, kept, 1, &steps); break;
        case 2: kept = balanced(labels, rules, c.size, kept, 2, &steps); break;
        case 3: kept = balanced(labels, rules, c.size, kept, 3, &steps); break;
        default: kept = balanced(labels, rules, c.size, kept, bits, &steps);
        }
        s->steps += steps;
        at->candidates[w] = kept;
        left += vcg_bit_count(kept);
    }
    return s->halted ? 0 : left;
}

/* Copies a cell's rules to the next level, split by an item, and returns the smaller half first. */
static void split(search *s, const level *from, cell c, size_t item, cell halves[2]) {
    const uint64_t *labels = s->table->words + item / 64 * s->table->rules;
    const uint32_t *source = from->rules + c.start;
    uint32_t *target = from[1].rules + c.start;
    uint32_t front = 0, back = c.size;
    for (uint32_t i = 0; i < c.size; i++) {
        uint32_t rule = source[i], label = labels[rule] >> item % 64 & 1;
        target[front] = target[back - 1] = rule;
        front += label;
        back -= 1 - label;
    }
    s->steps += 8 + 2 * (uint64_t)c.size;
    bool ones_are_more = front > c.size - front;
    halves[ones_are_more] = (cell){c.start, front};
    halves[!ones_are_more] = (cell){c.start + front, c.size - front};
}

/* Small cells rule out the most, and soonest. Shell's sort, since qsort's calls would dominate. */
static void sort_by_size(cell *cells, size_t count) {
    size_t gap = 1;
    while (gap < count / 4) gap = 3 * gap + 1;
    for (; gap; gap /= 3)
        for (size_t i = gap; i < count; i++) {
            cell moved = cells[i];
            size_t j = i;
            for (; j >= gap && cells[j - gap].size > moved.size; j -= gap)
                cells[j] = cells[j - gap];
            cells[j] = moved;
        }
}

/* Whether `item`, after the `depth` chosen ones, can be completed from the candidates below it. */
static bool extend(search *s, unsigned depth, size_t item) {
    level *here = &s->levels[depth], *next = here + 1;
    size_t wanted = s->size - depth - 1, words = item / 64 + 1, cells = (size_t)1 << depth;
    s->items[depth] = (int64_t)item;
    if (!wanted) return true;
    memcpy(next->candidates, here->candidates, words * sizeof(uint64_t));
    next->candidates[words - 1] &= ((uint64_t)1 << item % 64) - 1;
    for (size_t c = 0; c < cells; c++) {
        cell *halves = next->cells + 2 * c;
        split(s, here, here->cells[c], item, halves);
        for (int side = 0; side < 2; side++)
            if (sift(s, next, halves[side], words, (unsigned)wanted - 1) < wanted) return false;
    }
    sort_by_size(next->cells, 2 * cells);
    s->steps += 40 * cells;
    size_t below = 0;
    for (size_t w = 0; w < words; w++)
        for (uint64_t rest = next->candidates[w]; rest && !s->halted; rest &= rest - 1) {
            size_t candidate = 64 * w + vcg_bit_count(~rest & (rest - 1));
            if (++below >= wanted && extend(s, depth + 1, candidate)) return true;
        }
    return false;
}

vcg_status vcg_find_set(const vcg_bit_table *table, size_t last, unsigned size, bool *found,
                        int64_t *items, const vcg_overseer *overseer) {
    *found = false;
    if (size > VCG_MOST_SHATTERED || table->rules >> size == 0) return VCG_OK;
    size_t words = last / 64 + 1;
    uint32_t *rules = malloc(size * table->rules * sizeof *rules);
    cell *cells = malloc(((size_t)1 << size) * sizeof *cells);
    uint64_t *candidates = malloc(size * words * sizeof *candidates);
    vcg_status status = VCG_NO_MEMORY;
    if (rules && cells && candidates) {
        search s = {.table = table, .overseer = overseer, .size = size, .items = items};
        for (unsigned k = 0; k < size; k++)
            s.levels[k] =
                (level){rules + k * table->rules, cells + ((size_t)1 << k), candidates + k * words};
        for (size_t r = 0; r < table->rules; r++) rules[r] = (uint32_t)r;
        s.levels[0].cells[0] = (cell){0, (uint32_t)table->rules};
        memset(candidates, 0xff, words * sizeof *candidates);
        *found = extend(&s, 0, last);
        overseer->spend(overseer->context, s.steps);
        status = s.halted ? VCG_STOPPED : VCG_OK;
    }
    free(rules);
    free(cells);
    free(candidates);
    return status;
}
