/* Matroid contraction: project the vectors along a flat, in O(n·r²) steps a prime. Each class of
 * parallel images makes one flat that covers it.
 *
 * The product of the primes exceeds every maximal minor, so vectors that are dependent modulo all
 * of them are dependent. Where the primes disagree, nothing is decided. */
#ifndef VCG_SYMMETRY_CONTRACTION_H
#define VCG_SYMMETRY_CONTRACTION_H

#include "linear/symmetry/classes.h"
#include "linear/symmetry/projection.h"

typedef struct {
    size_t count, rank, prime_count;
    const uint64_t *primes;   /* odd, below 2^62 and below 2^64 / rank */
    const uint64_t *residues; /* [prime][vector][coordinate] */
    vcg_backend backend;
} vcg_vectors;

typedef struct {
    const vcg_vectors *vectors;
    size_t dim, inside_count, outside_count;
    uint32_t *inside, *outside; /* the flat's vectors, and the others */
    vcg_classes classes;        /* of the outside vectors */
    uint32_t *sizes;            /* of the classes */
    uint64_t *images, *forms;

    vcg_projection projection; /* in use if it has columns */
    uint64_t *keys;            /* of the classes, from place 1 on */
    uint16_t *slots;           /* a class plus 1, or 0 */
    int shift;
} vcg_contraction;

/* `dim` is the corank of the flats. */
bool vcg_contraction_init(vcg_contraction *contraction, const vcg_vectors *vectors, size_t dim);
void vcg_contraction_free(vcg_contraction *contraction);

/* `flat` has a bit for each vector. Returns false if the primes disagree. */
bool vcg_contract(vcg_contraction *contraction, const uint64_t *flat);

/* The image of a class in dimension 3, modulo one of the primes. */
static inline const uint64_t *vcg_image_of(const vcg_contraction *c, size_t prime, size_t label) {
    return c->images + (prime * c->vectors->count + c->classes.firsts[label]) * c->dim;
}

#endif
