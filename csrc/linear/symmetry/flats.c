#include "linear/symmetry/flats.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

/* There are twice as many slots as rows, and half a hash must be able to address them. */
#define MOST_ROWS ((size_t)1 << 30)

static uint64_t hash_of(const uint64_t *row, size_t words) {
    uint64_t hash = 0;
    for (size_t w = 0; w < words; w++) hash = vcg_hash(hash + row[w]);
    return hash >> 32;
}

static bool grow(vcg_flats *flats) {
    size_t capacity = flats->capacity ? 2 * flats->capacity : 64, mask = 2 * capacity - 1;
    size_t row_bytes = vcg_row_width(flats->layout) * sizeof *flats->rows;
    if (capacity > MOST_ROWS || capacity > SIZE_MAX / row_bytes) return false;
    uint64_t *rows = realloc(flats->rows, capacity * row_bytes);
    if (!rows) return false;
    flats->rows = rows;
    uint64_t *slots = calloc(2 * capacity, sizeof *slots);
    if (!slots) return false;
    for (size_t old = 0; old < 2 * flats->capacity; old++) {
        if (!flats->slots[old]) continue;
        size_t slot = flats->slots[old] >> 32 & mask;
        while (slots[slot]) slot = (slot + 1) & mask;
        slots[slot] = flats->slots[old];
    }
    free(flats->slots);
    flats->slots = slots, flats->capacity = capacity;
    return true;
}

bool vcg_flats_add(vcg_flats *flats, const uint64_t *row) {
    if (flats->count == flats->capacity && !grow(flats)) return false;
    const vcg_layout *layout = flats->layout;
    size_t words = layout->words, width = vcg_row_width(layout), mask = 2 * flats->capacity - 1;
    uint64_t hash = hash_of(row, words);
    size_t slot = hash & mask;
    for (; flats->slots[slot]; slot = (slot + 1) & mask) {
        if (flats->slots[slot] >> 32 != hash) continue;
        uint64_t *kept = flats->rows + ((uint32_t)flats->slots[slot] - 1) * width;
        if (memcmp(kept, row, words * sizeof *row)) continue;
        for (size_t p = 0; p < layout->prime_count; p++)
            kept[words + p] = vcg_weight_sum(kept[words + p], row[words + p], layout->primes[p]);
        return true;
    }
    memcpy(flats->rows + flats->count * width, row, width * sizeof *row);
    flats->slots[slot] = hash << 32 | ++flats->count;
    return true;
}

void vcg_flats_free(vcg_flats *flats) {
    free(flats->rows);
    free(flats->slots);
    *flats = (vcg_flats){.layout = flats->layout};
}
