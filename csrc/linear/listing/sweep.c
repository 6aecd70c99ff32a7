/* Rounded keys propose the order. Exact comparisons of neighbours then confirm or repair it. */
#include "linear/listing/sweep.h"

#include <stdlib.h>

vcg_status vcg_sweep_open(vcg_sweep *s, vcg_tableau *tableau) {
    size_t room = tableau->stride + VCG_FEW_KEYS;
    *s = (vcg_sweep){.tableau = tableau};
    s->order = calloc(room, sizeof *s->order);
    s->crossings = calloc(room, sizeof *s->crossings);
    s->keys = calloc(room, sizeof *s->keys);
    s->spare = calloc(room, sizeof *s->spare);
    s->tied = calloc(room, sizeof *s->tied);
    return s->order && s->crossings && s->keys && s->spare && s->tied ? VCG_OK : VCG_NO_MEMORY;
}

void vcg_sweep_close(vcg_sweep *s) {
    free(s->order);
    free(s->crossings);
    free(s->keys);
    free(s->spare);
    free(s->tied);
}

static void radix_sort(const int32_t *keys, size_t size, uint32_t *order, uint32_t *spare) {
    uint32_t starts[4][257] = {{0}};
    for (size_t e = 0; e < size; e++) {
        uint32_t key = (uint32_t)keys[e] ^ 0x80000000u;
        for (int pass = 0; pass < 4; pass++) starts[pass][(key >> 8 * pass & 255) + 1]++;
        order[e] = (uint32_t)e;
    }
    for (int pass = 0; pass < 4; pass++) {
        uint32_t *start = starts[pass], *from = pass & 1 ? spare : order;
        uint32_t *to = pass & 1 ? order : spare;
        for (int digit = 0; digit < 256; digit++) start[digit + 1] += start[digit];
        for (size_t i = 0; i < size; i++)
            to[start[((uint32_t)keys[from[i]] ^ 0x80000000u) >> 8 * pass & 255]++] = from[i];
    }
}

/* Insertion sort, which also marks each column that ties with the one before. It gives up after a
 * few moves per column. */
VCG_SPECIALISED bool insertion_sort(const vcg_sweep *s, bool small) {
    uint32_t *restrict order = s->order;
    bool *restrict tied = s->tied;
    size_t moves = 0, moving = s->moving;
    for (size_t i = 1; i < moving; i++) {
        uint32_t e = order[i];
        double excess = vcg_order(s, small, order[i - 1], e);
        tied[i] = !(excess < 0);
        if (!(excess > 0)) continue;
        size_t place = i;
        do {
            order[place] = order[place - 1];
            tied[place] = tied[place - 1];
        } while (--place && (excess = vcg_order(s, small, order[place - 1], e)) > 0);
        order[place] = e;
        tied[place] = excess == 0;
        tied[place + 1] = false;
        if ((moves += i - place) > 3 * moving) return false;
    }
    return true;
}

static bool repair(const vcg_sweep *s) {
    return s->small ? insertion_sort(s, true) : insertion_sort(s, false);
}

static void merge_sort(const vcg_sweep *s, uint32_t *order, size_t size) {
    if (size < 2 || vcg_stopped(s->tableau->stop)) return;
    size_t half = size / 2, left = 0, right = half;
    merge_sort(s, order, half);
    merge_sort(s, order + half, size - half);
    if (vcg_order(s, s->small, order[half - 1], order[half]) <= 0) return;
    memcpy(s->spare, order, half * sizeof *order);
    for (size_t i = 0; left < half; i++) {
        bool from_right = right < size && vcg_order(s, s->small, s->spare[left], order[right]) > 0;
        order[i] = from_right ? order[right++] : s->spare[left++];
    }
}

static void find_crossings(vcg_sweep *s, size_t limit) {
    const uint32_t *order = s->order;
    const bool *tied = s->tied;
    vcg_crossing *next = s->crossings;
    uint32_t moving = (uint32_t)s->moving;
    s->tied[moving] = false;
    /* Masks in place of branches, because ties come unpredictably. */
    for (uint32_t i = 0, begin = 0, least = UINT32_MAX; i < moving; i++) {
        uint32_t ends = (uint32_t)tied[i + 1] - 1;
        least = order[i] < least ? order[i] : least;
        *next = (vcg_crossing){begin, i + 1, least};
        next += ends & (least < limit);
        begin = (begin & ~ends) | ((i + 1) & ends);
        least |= ends;
    }
    s->count = (size_t)(next - s->crossings);
}

void vcg_sweep_aim(vcg_sweep *s, size_t row, size_t first, size_t limit) {
    vcg_tableau *t = s->tableau;
    const vcg_level *level = &t->levels[t->vectors.rank - 2];
    s->small = level->small;
    for (size_t i = 0; i < t->vectors.rank; i++)
        s->small &= i == row || level->rows[i].largest * level->rows[row].largest < 0x1p53;
    s->top = &level->rows[0];
    s->bottom = &level->rows[row];
    s->first = first;
    s->limit = limit;
    s->sorted = false;
}

/* By Bareiss, top[a]·bottom[b] − top[b]·bottom[a] is a multiple of the last pivot, top[0]. So
 * ratios that differ do so by at least a part in 2^21 here, and rounding to 24 bits keeps them
 * apart. Equal ratios round alike. */
bool vcg_sweep_fits_floats(const vcg_sweep *s) {
    return s->small && s->top->largest * s->bottom->largest <= 0x1p21 * s->top->value[0];
}

void vcg_sweep_sort(vcg_sweep *s) {
    vcg_tableau *t = s->tableau;
    size_t size = t->vectors.size;
    if (s->sorted) return;
    s->sorted = true;
    t->loops->keys(s->top, s->bottom, s->top->value[s->first] / s->bottom->value[s->first],
                   s->bottom->largest / s->top->largest, t->stride, s->keys);
    if (size <= VCG_FEW_KEYS)
        t->loops->order_few(s->keys, size, s->order);
    else
        radix_sort(s->keys, size, s->order, s->spare);
    for (s->moving = size; s->bottom->value[s->order[s->moving - 1]] == 0;) s->moving--;
    if (!repair(s)) {
        merge_sort(s, s->order, s->moving);
        if (!repair(s) && t->status == VCG_OK) t->status = VCG_STOPPED;
    }
    find_crossings(s, s->limit);
}
