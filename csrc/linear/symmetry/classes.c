#include "linear/symmetry/classes.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

static size_t slots_for(size_t count) {
    size_t slots = 4;
    while (slots < 4 * count) slots *= 2;
    return slots;
}

bool vcg_classes_init(vcg_classes *classes, size_t most_vectors) {
    *classes = (vcg_classes){
        .labels = calloc(most_vectors + 1, sizeof(uint32_t)),
        .firsts = calloc(most_vectors + 1, sizeof(uint32_t)),
        .slots = calloc(slots_for(most_vectors), sizeof(uint32_t)),
        .products = calloc(most_vectors + 1, sizeof(uint64_t)),
    };
    return classes->labels && classes->firsts && classes->slots && classes->products;
}

void vcg_classes_free(vcg_classes *classes) {
    free(classes->labels);
    free(classes->firsts);
    free(classes->slots);
    free(classes->products);
}

static uint64_t leading_entry(const uint64_t *vector, size_t dim) {
    for (size_t c = 0; c < dim; c++)
        if (vector[c]) return vector[c];
    return 0;
}

static bool divide_by_leading_entries(uint64_t *vectors, size_t count, size_t dim,
                                      uint64_t *products, vcg_modulus modulus) {
    uint64_t product = 1;
    for (size_t i = 0; i < count; i++) {
        products[i] = product;
        product = vcg_residue_product(product, leading_entry(vectors + i * dim, dim), modulus);
    }
    if (!product) return false;
    uint64_t inverse = vcg_residue_inverse(product, modulus);
    for (size_t i = count; i-- > 0;) {
        uint64_t *vector = vectors + i * dim;
        uint64_t scale = vcg_residue_product(inverse, products[i], modulus);
        inverse = vcg_residue_product(inverse, leading_entry(vector, dim), modulus);
        for (size_t c = 0; c < dim; c++) vector[c] = vcg_residue_product(vector[c], scale, modulus);
    }
    return true;
}

static bool equal(const uint64_t *a, const uint64_t *b, size_t dim) {
    uint64_t difference = 0;
    for (size_t c = 0; c < dim; c++) difference |= a[c] ^ b[c];
    return !difference;
}

bool vcg_classify(vcg_classes *classes, uint64_t *vectors, size_t count, size_t dim,
                  vcg_modulus modulus, bool confirm) {
    if (!divide_by_leading_entries(vectors, count, dim, classes->products, modulus)) return false;
    size_t mask = slots_for(count) - 1;
    uint32_t *slots = memset(classes->slots, 0, (mask + 1) * sizeof *slots), found = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t *vector = vectors + i * dim;
        uint64_t hash = 0;
        for (size_t c = 0; c < dim; c++) hash = vcg_hash(hash + vector[c]);
        size_t slot = hash & mask;
        while (slots[slot] && !equal(vector, vectors + classes->firsts[slots[slot] - 1] * dim, dim))
            slot = (slot + 1) & mask;
        if (!slots[slot]) {
            classes->firsts[found] = (uint32_t)i;
            slots[slot] = ++found;
        }
        if (confirm && classes->labels[i] != slots[slot] - 1) return false;
        classes->labels[i] = slots[slot] - 1;
    }
    classes->count = found;
    return true;
}
