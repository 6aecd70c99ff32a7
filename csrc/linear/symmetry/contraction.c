#include "linear/symmetry/contraction.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/aligned.h"
#include "base/compiler.h"

static bool projection_init(vcg_contraction *c) {
    const vcg_vectors *v = c->vectors;
    uint64_t prime = v->primes[0];
    if (v->prime_count > 1 || prime >= VCG_PROJECTION_PRIMES_BELOW) return true;
    if (v->rank > VCG_PROJECTION_MOST_RANK) return true;
    if (pow((double)prime, (double)c->dim) > 0x1p51) return true;
    size_t stride = (v->count / VCG_PROJECTION_BLOCK + 1) * VCG_PROJECTION_BLOCK;
    double *columns = vcg_aligned_doubles((v->rank + c->dim + 1) * stride + prime);
    int bits = 6;
    while ((size_t)1 << bits < 8 * v->count) bits++;
    c->projection.columns = columns;
    c->keys = calloc(v->count + 2, sizeof *c->keys);
    c->slots = calloc((size_t)1 << bits, sizeof *c->slots);
    c->shift = 64 - bits;
    if (!columns || !c->keys || !c->slots) return false;
    double *images = columns + v->rank * stride, *keys = images + c->dim * stride;
    double *inverses = keys + stride;
    c->projection =
        (vcg_projection){stride, v->rank, c->dim, (double)prime, columns, inverses, images, keys};
    for (size_t i = 0; i < v->count; i++)
        for (size_t k = 0; k < v->rank; k++)
            columns[k * stride + i] = (double)(int64_t)v->residues[i * v->rank + k];
    inverses[1] = 1;
    for (uint32_t p = (uint32_t)prime, a = 2; a < p; a++)
        inverses[a] = (p - p / a) * (uint32_t)inverses[p % a] % p;
    return true;
}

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
           c->images && c->forms && projection_init(c);
}

void vcg_contraction_free(vcg_contraction *c) {
    vcg_classes_free(&c->classes);
    free(c->inside);
    free(c->outside);
    free(c->sizes);
    free(c->images);
    free(c->forms);
    vcg_aligned_free(c->projection.columns);
    free(c->keys);
    free(c->slots);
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

static void split(vcg_contraction *c, const uint64_t *flat) {
    uint32_t count = (uint32_t)c->vectors->count, inside = 0, *outside = c->outside;
    for (uint32_t first = 0; first < count; first += 64)
        for (uint64_t rest = flat[first / 64]; rest; rest &= rest - 1)
            c->inside[inside++] = first + (uint32_t)vcg_lowest_bit(rest);
    for (uint32_t k = 0, next = 0; k <= inside; k++, next++)
        for (uint32_t end = k < inside ? c->inside[k] : count; next < end; next++)
            *outside++ = next;
    c->inside_count = inside, c->outside_count = count - inside;
}

/* One prime above every minor is never unlucky. Only a collision of hashes takes a branch. */
static bool contract_in_lanes(vcg_contraction *c) {
    const vcg_projection *p = &c->projection;
    if (!annihilate(c, c->vectors->residues, vcg_modulus_of(c->vectors->primes[0]))) return false;
    VCG_SELECT(vcg_project, c->vectors->backend)(p, c->forms);
    const int shift = c->shift;
    const uint32_t mask = (1u << (64 - shift)) - 1, outside = (uint32_t)c->outside_count;
    const uint32_t *restrict vectors = c->outside;
    const double *restrict directions = p->keys;
    uint32_t *restrict labels = c->classes.labels, *restrict firsts = c->classes.firsts, found = 0;
    uint16_t *restrict slots = memset(c->slots, 0, (mask + 1) * sizeof *slots);
    uint64_t *restrict keys = c->keys;
    for (uint32_t i = 0; i < outside; i++) {
        uint64_t key;
        memcpy(&key, directions + vectors[i], sizeof key);
        keys[0] = keys[found + 1] = key;
        uint32_t slot = (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> shift);
        while (keys[slots[slot]] != key) slot = (slot + 1) & mask;
        uint32_t known = slots[slot], is_new = !known;
        firsts[found] = i;
        found += is_new;
        known |= found & -is_new;
        slots[slot] = (uint16_t)known;
        labels[i] = known - 1;
    }
    c->classes.count = found;
    memset(c->sizes, 0, found * sizeof *c->sizes);
    for (uint32_t i = 0; i < outside; i++) c->sizes[labels[i]]++;
    for (uint32_t label = 0; c->dim == 3 && label < found; label++)
        for (size_t k = 0, i = firsts[label]; k < 3; k++)
            c->images[3 * i + k] = (uint64_t)(int64_t)p->images[k * p->stride + vectors[i]];
    return true;
}

bool vcg_contract(vcg_contraction *c, const uint64_t *flat) {
    const size_t count = c->vectors->count, rank = c->vectors->rank, dim = c->dim;
    split(c, flat);
    if (c->projection.columns) return contract_in_lanes(c);
    const size_t outside = c->outside_count;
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
