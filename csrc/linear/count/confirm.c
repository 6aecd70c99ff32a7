#include "linear/count/confirm.h"

#include <stdlib.h>

vcg_witness *vcg_witness_new(const vcg_residues *vectors, bool descending, vcg_stop *stop) {
    size_t rank = (size_t)vectors->rank, primes = (size_t)vectors->witnesses;
    size_t size = primes ? (size_t)vectors->size : 0;
    vcg_witness *witness = calloc(1, sizeof *witness + (rank + 1) * sizeof(vcg_witness_level));
    if (!witness) return NULL;
    witness->primes = vectors->witnesses;
    witness->rank = vectors->rank;
    witness->stop = stop;
    witness->moduli = malloc((primes + 1) * sizeof(vcg_modulus));
    witness->versions = calloc(size * rank + 1, sizeof(uint64_t));
    size_t coordinates = descending ? rank : rank * (rank - 1) / 2;
    witness->rows = malloc((size * primes * coordinates + 1) * sizeof(uint64_t));
    if (!witness->moduli || !witness->versions || !witness->rows) {
        vcg_witness_free(witness);
        return NULL;
    }
    for (size_t q = 0; q < primes; q++)
        witness->moduli[q] = vcg_modulus_of(vectors->witness_primes[q]);
    uint64_t *unused = witness->rows;
    for (size_t depth = 0; depth < rank; depth++) {
        vcg_witness_level *level = witness->levels + depth;
        level->prime_stride = descending ? rank : rank - depth;
        level->row_stride = primes * level->prime_stride;
        level->versions = witness->versions + depth * size;
        /* The root is only read: its version never changes. */
        level->rows = depth ? unused : (uint64_t *)vectors->witness_rows;
        if (depth && !descending) unused += size * level->row_stride;
    }
    return witness;
}

void vcg_witness_free(vcg_witness *witness) {
    if (!witness) return;
    free(witness->moduli);
    free(witness->versions);
    free(witness->rows);
    free(witness);
}

/* The first nonzero coordinate, or the last one of a zero vector. */
static inline int lead_of(const uint64_t *vector, int length) {
    int lead = 0;
    while (lead + 1 < length && !vector[lead]) lead++;
    return lead;
}

static const uint64_t *projected(vcg_witness *witness, int depth, int32_t row) {
    vcg_witness_level *level = witness->levels + depth;
    uint64_t *result = level->rows + (size_t)row * level->row_stride, *out = result;
    if (level->versions[row] == level->version || vcg_stopped(witness->stop)) return result;
    const uint64_t *pivot = projected(witness, depth - 1, level->pivot);
    const uint64_t *vector = projected(witness, depth - 1, row);
    if (vcg_stopped(witness->stop)) return result;
    int length = witness->rank - depth + 1;
    for (int q = 0; q < witness->primes; q++) {
        int lead = lead_of(pivot, length);
        uint64_t scale = pivot[lead], entry = vector[lead];
        vcg_modulus modulus = witness->moduli[q];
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

vcg_status vcg_witness_parallel(vcg_witness *witness, int depth, int32_t row, int32_t other) {
    if (!witness->primes) return VCG_OK;
    const uint64_t *a = projected(witness, depth, row), *b = projected(witness, depth, other);
    if (vcg_stopped(witness->stop)) return VCG_STOPPED;
    int length = witness->rank - depth;
    for (int q = 0; q < witness->primes; q++) {
        int lead = lead_of(a, length);
        for (int c = 0; c < length; c++)
            if (c != lead && vcg_residue_cross(a[lead], b[c], b[lead], a[c], witness->moduli[q]))
                return VCG_UNDECIDED;
        a += witness->levels[depth].prime_stride;
        b += witness->levels[depth].prime_stride;
    }
    return VCG_OK;
}
