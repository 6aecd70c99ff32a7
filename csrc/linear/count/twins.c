#include "linear/count/twins.h"

#include <stdlib.h>
#include <string.h>

static size_t slots_for(int size) {
    size_t slots = 64;
    while (slots < 4 * (size_t)size) slots *= 2;
    return slots;
}

bool vcg_twins_init(vcg_twins *twins, const vcg_residues *vectors, bool descending,
                    vcg_stop *stop) {
    size_t size = (size_t)vectors->size + 1;
    *twins = (vcg_twins){.modulus = vcg_modulus_of(vectors->prime),
                         .witness = vcg_witness_new(vectors, descending, stop),
                         .keys = malloc(size * sizeof(uint64_t)),
                         .table = malloc(slots_for(vectors->size) * sizeof(int32_t)),
                         .first = malloc(size * sizeof(int32_t))};
    return twins->witness && twins->keys && twins->table && twins->first;
}

void vcg_twins_free(vcg_twins *twins) {
    vcg_witness_free(twins->witness);
    free(twins->keys);
    free(twins->table);
    free(twins->first);
}

/* Each key is one form times every other vector's second form: the ratio, up to a common factor.
 * Returns false if that factor is zero. */
static bool make_keys(vcg_twins *twins, const uint64_t *forms, size_t stride, size_t size) {
    vcg_modulus modulus = twins->modulus;
    uint64_t *keys = twins->keys, before = 1, after = 1;
    for (size_t j = 0; j < size; j++) keys[j] = forms[j * stride];
    for (size_t j = 0, back = size - 1; j < size; j++, back--) {
        keys[j] = vcg_residue_product(keys[j], before, modulus);
        before = vcg_residue_product(before, forms[j * stride + 1], modulus);
        keys[back] = vcg_residue_product(keys[back], after, modulus);
        after = vcg_residue_product(after, forms[back * stride + 1], modulus);
    }
    return before != 0;
}

vcg_status vcg_twins_find(vcg_twins *twins, int depth, const uint64_t *forms, size_t stride,
                          const int32_t *members, int size) {
    if (!make_keys(twins, forms, stride, (size_t)size)) return VCG_UNDECIDED;
    size_t slots = slots_for(size);
    memset(twins->table, -1, slots * sizeof(int32_t));
    for (int j = 0; j < size; j++) {
        size_t slot = twins->keys[j] & (slots - 1);
        while (twins->table[slot] >= 0 && twins->keys[twins->table[slot]] != twins->keys[j])
            slot = (slot + 1) & (slots - 1);
        if (twins->table[slot] < 0) {
            twins->first[j] = twins->table[slot] = j;
            continue;
        }
        int32_t first = twins->first[j] = twins->table[slot];
        vcg_status status = vcg_witness_parallel(twins->witness, depth, members[j], members[first]);
        if (status) return status;
    }
    return VCG_OK;
}
