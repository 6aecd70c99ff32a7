#include "linear/count/parallels.h"

#include <stdlib.h>
#include <string.h>

static size_t slots_for(int size) {
    size_t slots = 64;
    while (slots < 4 * (size_t)size) slots *= 2;
    return slots;
}

bool vcg_parallels_init(vcg_parallels *found, const vcg_residues *vectors, vcg_stop *stop) {
    size_t size = (size_t)vectors->size + 1;
    *found = (vcg_parallels){.modulus = vcg_modulus_of(vectors->prime),
                             .checker = vcg_checker_new(vectors, stop),
                             .keys = malloc(size * sizeof(uint64_t)),
                             .table = malloc(slots_for(vectors->size) * sizeof(int32_t)),
                             .first = malloc(size * sizeof(int32_t))};
    return found->checker && found->keys && found->table && found->first;
}

void vcg_parallels_free(vcg_parallels *found) {
    vcg_checker_free(found->checker);
    free(found->keys);
    free(found->table);
    free(found->first);
}

/* Each key is one form times every other vector's second form: the ratio, up to a common factor.
 * Returns false if that factor is zero. */
static bool make_keys(vcg_parallels *found, const uint64_t *forms, size_t stride, size_t size) {
    vcg_modulus modulus = found->modulus;
    uint64_t *keys = found->keys, before = 1, after = 1;
    for (size_t j = 0; j < size; j++) keys[j] = forms[j * stride];
    for (size_t j = 0, back = size - 1; j < size; j++, back--) {
        keys[j] = vcg_residue_product(keys[j], before, modulus);
        before = vcg_residue_product(before, forms[j * stride + 1], modulus);
        keys[back] = vcg_residue_product(keys[back], after, modulus);
        after = vcg_residue_product(after, forms[back * stride + 1], modulus);
    }
    return before != 0;
}

vcg_status vcg_parallels_find(vcg_parallels *found, int depth, const uint64_t *forms, size_t stride,
                              const int32_t *members, int size) {
    if (!make_keys(found, forms, stride, (size_t)size)) return VCG_UNDECIDED;
    size_t slots = slots_for(size);
    memset(found->table, -1, slots * sizeof(int32_t));
    for (int j = 0; j < size; j++) {
        size_t slot = found->keys[j] & (slots - 1);
        while (found->table[slot] >= 0 && found->keys[found->table[slot]] != found->keys[j])
            slot = (slot + 1) & (slots - 1);
        if (found->table[slot] < 0) {
            found->first[j] = found->table[slot] = j;
            continue;
        }
        int32_t first = found->first[j] = found->table[slot];
        vcg_status status = vcg_checker_parallel(found->checker, depth, members[j], members[first]);
        if (status) return status;
    }
    return VCG_OK;
}
