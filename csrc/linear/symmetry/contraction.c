#include "linear/symmetry/contraction.h"

#include <stdlib.h>
#include <string.h>

bool vcg_contraction_init(vcg_contraction *c, const vcg_vectors *vectors, size_t dim) {
    *c = (vcg_contraction){
        .vectors = vectors,
        .dim = dim,
        .inside = calloc(vectors->count, sizeof(uint32_t)),
        .outside = calloc(vectors->count, sizeof(uint32_t)),
        .sizes = calloc(vectors->count, sizeof(uint32_t)),
        .images = calloc(vectors->prime_count * vectors->count * dim, sizeof(uint64_t)),
        .forms = calloc(vectors->rank * vectors->rank, sizeof(uint64_t)),
    };
    return vcg_classes_init(&c->classes, vectors->count) && c->inside && c->outside && c->sizes &&
           c->images && c->forms;
}

void vcg_contraction_free(vcg_contraction *c) {
    vcg_classes_free(&c->classes);
    free(c->inside);
    free(c->outside);
    free(c->sizes);
    free(c->images);
    free(c->forms);
}

/* The sum is under rank·prime², so its high word is under the prime. */
static inline uint64_t dot(const uint64_t *a, const uint64_t *b, size_t rank, vcg_modulus modulus) {
    uint64_t high = 0, low = 0;
    if (modulus.prime < 1u << 24) {
        for (size_t c = 0; c < rank; c++) low += a[c] * b[c];
    } else {
        for (size_t c = 0; c < rank; c++) {
            uint64_t term_high, term_low = vcg_multiply(a[c], b[c], &term_high);
            low += term_low;
            high += term_high + (low < term_low);
        }
    }
    return vcg_residue_reduce(high, low, modulus);
}

/* Leaves in the first rows of `forms` a basis of the linear forms that vanish on the flat. */
static bool annihilate(vcg_contraction *c, const uint64_t *residues, vcg_modulus modulus) {
    size_t rank = c->vectors->rank, left = rank;
    memset(c->forms, 0, rank * rank * sizeof *c->forms);
    for (size_t i = 0; i < rank; i++) c->forms[i * rank + i] = 1;
    for (size_t i = 0; i < c->inside_count && left > c->dim; i++) {
        const uint64_t *vector = residues + c->inside[i] * rank;
        uint64_t *pivot = NULL, pivot_value = 0;
        for (uint64_t *form = c->forms; form < c->forms + left * rank; form += rank) {
            uint64_t value = dot(form, vector, rank, modulus);
            if (value && pivot)
                for (size_t k = 0; k < rank; k++)
                    form[k] = vcg_residue_cross(pivot_value, form[k], value, pivot[k], modulus);
            else if (value)
                pivot = form, pivot_value = value;
        }
        if (pivot) memmove(pivot, c->forms + --left * rank, rank * sizeof *pivot);
    }
    return left == c->dim;
}

bool vcg_contract(vcg_contraction *c, const uint64_t *flat) {
    const size_t count = c->vectors->count, rank = c->vectors->rank, dim = c->dim;
    size_t inside = 0, outside = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (flat[i / 64] >> i % 64 & 1)
            c->inside[inside++] = i;
        else
            c->outside[outside++] = i;
    }
    c->inside_count = inside, c->outside_count = outside;
    for (size_t p = 0; p < c->vectors->prime_count; p++) {
        vcg_modulus modulus = vcg_modulus_of(c->vectors->primes[p]);
        const uint64_t *residues = c->vectors->residues + p * count * rank;
        uint64_t *images = c->images + p * count * dim;
        if (!annihilate(c, residues, modulus)) return false;
        for (size_t i = 0; i < outside; i++)
            for (size_t k = 0; k < dim; k++)
                images[i * dim + k] =
                    dot(c->forms + k * rank, residues + c->outside[i] * rank, rank, modulus);
        if (!vcg_classify(&c->classes, images, outside, dim, modulus, p > 0)) return false;
    }
    memset(c->sizes, 0, c->classes.count * sizeof *c->sizes);
    for (size_t i = 0; i < outside; i++) c->sizes[c->classes.labels[i]]++;
    return true;
}
