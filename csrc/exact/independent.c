#include "exact/independent.h"

#include <stdlib.h>

#include "exact/residue.h"

/* The nonzero multiples of the reduced rows that a new row loses. */
typedef struct {
    uint64_t *factors;
    size_t *places, count;
} multiples;

/* entry − Σ factor·column[place] / 2^64. A product's high word is under prime / 4, so three of them
 * and their carries add less than prime, and one subtraction keeps the sum's high word reduced. */
static inline uint64_t remainder_of(uint64_t entry, const uint64_t *column, const multiples *lost,
                                    vcg_modulus m) {
    uint64_t high = 0, low = 0;
    for (size_t j = 0; j < lost->count; j += 3) {
        for (size_t i = j; i < j + 3; i++) {
            uint64_t top, bottom = vcg_multiply(lost->factors[i], column[lost->places[i]], &top);
            low += bottom;
            high += top + (low < bottom);
        }
        high -= high >= m.prime ? m.prime : 0;
    }
    uint64_t sum = vcg_residue_reduce(high, low, m);
    return entry - sum + (entry < sum ? m.prime : 0);
}

/* Two zero factors always follow the last, since `remainder_of` reads three at a time. */
static void append(multiples *lost, uint64_t factor, size_t place) {
    lost->factors[lost->count] = factor;
    lost->places[lost->count++] = place;
    lost->factors[lost->count] = lost->factors[lost->count + 1] = 0;
}

vcg_status vcg_independent_rows(const uint64_t *matrix, size_t height, size_t width, uint64_t prime,
                                int64_t *rows, int64_t *columns, size_t *rank, vcg_stop *stop) {
    vcg_modulus m = vcg_modulus_of(prime);
    size_t room = height < width ? height : width, found = 0;
    /* The reduced rows by column, in Montgomery form, scaled so that their pivots are 1. */
    uint64_t *reduced = calloc(width * room, sizeof *reduced);
    bool *is_pivot = calloc(width, sizeof *is_pivot);
    multiples lost = {calloc(room + 2, sizeof(uint64_t)), calloc(room + 2, sizeof(size_t)), 0};
    bool ready = reduced && is_pivot && lost.factors && lost.places;
    for (size_t i = 0; ready && i < height && found < room && !vcg_stopped(stop); i++) {
        const uint64_t *row = matrix + i * width;
        lost.count = 0;
        for (size_t k = 0; k < found; k++) {
            uint64_t factor = remainder_of(row[columns[k]], reduced + columns[k] * room, &lost, m);
            if (factor) append(&lost, factor, k);
        }
        uint64_t scale = 0;
        for (size_t c = 0; c < width; c++) {
            uint64_t entry = is_pivot[c] ? 0 : remainder_of(row[c], reduced + c * room, &lost, m);
            if (!entry) continue;
            if (!scale) {
                scale = vcg_residue_inverse(entry, m);
                columns[found] = (int64_t)c;
            }
            reduced[c * room + found] = vcg_residue_product(entry, scale, m);
        }
        vcg_spend(stop, (width - found / 2) * (lost.count + 4));
        if (!scale) continue;
        is_pivot[columns[found]] = true;
        rows[found++] = (int64_t)i;
    }
    *rank = found;
    free(reduced);
    free(is_pivot);
    free(lost.factors);
    free(lost.places);
    return !ready ? VCG_NO_MEMORY : vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
