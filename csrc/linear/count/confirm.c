#include "linear/count/confirm.h"

#include <stdlib.h>

vcg_checker *vcg_checker_new(const vcg_residues *vectors, vcg_stop *stop) {
    size_t rank = (size_t)vectors->rank, primes = (size_t)vectors->checks;
    size_t size = primes ? (size_t)vectors->size : 0;
    vcg_checker *checker = calloc(1, sizeof *checker + (rank + 1) * sizeof(vcg_checker_level));
    if (!checker) return NULL;
    checker->primes = vectors->checks;
    checker->rank = vectors->rank;
    checker->stop = stop;
    checker->moduli = malloc((primes + 1) * sizeof(vcg_modulus));
    checker->versions = calloc(size * rank + 1, sizeof(uint64_t));
    size_t coordinates = rank * (rank - 1) / 2;
    checker->rows = malloc((size * primes * coordinates + 1) * sizeof(uint64_t));
    if (!checker->moduli || !checker->versions || !checker->rows) {
        vcg_checker_free(checker);
        return NULL;
    }
    for (size_t q = 0; q < primes; q++)
        checker->moduli[q] = vcg_modulus_of(vectors->check_primes[q]);
    uint64_t *unused = checker->rows;
    for (size_t depth = 0; depth < rank; depth++) {
        vcg_checker_level *level = checker->levels + depth;
        level->prime_stride = rank - depth;
        level->row_stride = primes * level->prime_stride;
        level->versions = checker->versions + depth * size;
        /* The root is only read: its version never changes. */
        level->rows = depth ? unused : (uint64_t *)vectors->check_rows;
        if (depth) unused += size * level->row_stride;
    }
    return checker;
}

void vcg_checker_free(vcg_checker *checker) {
    if (!checker) return;
    free(checker->moduli);
    free(checker->versions);
    free(checker->rows);
    free(checker);
}

/* The first nonzero coordinate, or the last one of a zero vector. */
static inline int lead_of(const uint64_t *vector, int length) {
    int lead = 0;
    while (lead + 1 < length && !vector[lead]) lead++;
    return lead;
}

/* No price foresees these steps. The constants fit the lumpy tables of benchmarks/prices.py. */
static inline void spend(vcg_checker *checker, int length) {
    vcg_spend(checker->stop, 12 + 2 * (uint64_t)checker->primes * (uint64_t)length);
}

static const uint64_t *projected(vcg_checker *checker, int depth, int32_t row) {
    vcg_checker_level *level = checker->levels + depth;
    uint64_t *result = level->rows + (size_t)row * level->row_stride, *out = result;
    if (level->versions[row] == level->version || vcg_stopped(checker->stop)) return result;
    const uint64_t *pivot = projected(checker, depth - 1, level->pivot);
    const uint64_t *vector = projected(checker, depth - 1, row);
    if (vcg_stopped(checker->stop)) return result;
    int length = checker->rank - depth + 1;
    spend(checker, length);
    for (int q = 0; q < checker->primes; q++) {
        int lead = lead_of(pivot, length);
        uint64_t scale = pivot[lead], entry = vector[lead];
        vcg_modulus modulus = checker->moduli[q];
        for (int c = 0; c + 1 < length; c++) {
            int from = c + (c >= lead);
            /* A zero pivot has scale 0, which makes every image zero. */
            out[c] = vcg_residue_cross(scale, vector[from], entry, pivot[from], modulus);
        }
        pivot += level[-1].prime_stride;
        vector += level[-1].prime_stride;
        out += level->prime_stride;
    }
    level->versions[row] = level->version;
    return result;
}

vcg_status vcg_checker_parallel(vcg_checker *checker, int depth, int32_t row, int32_t other) {
    if (!checker->primes) return VCG_OK;
    const uint64_t *a = projected(checker, depth, row), *b = projected(checker, depth, other);
    if (vcg_stopped(checker->stop)) return VCG_STOPPED;
    int length = checker->rank - depth;
    spend(checker, length);
    for (int q = 0; q < checker->primes; q++) {
        int lead = lead_of(a, length);
        for (int c = 0; c < length; c++)
            if (c != lead && vcg_residue_cross(a[lead], b[c], b[lead], a[c], checker->moduli[q]))
                return VCG_UNDECIDED;
        a += checker->levels[depth].prime_stride;
        b += checker->levels[depth].prime_stride;
    }
    return VCG_OK;
}
