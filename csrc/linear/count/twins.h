/* Find which vectors of a node are parallel, one at a time, modulo a prime below 2^62. */
#ifndef VCG_COUNT_TWINS_H
#define VCG_COUNT_TWINS_H

#include "linear/count/confirm.h"

typedef struct {
    vcg_modulus modulus;
    vcg_witness *witness;
    uint64_t *keys;
    int32_t *table;
    int32_t *first; /* the result: for each vector, the earliest one parallel to it */
} vcg_twins;

/* The witness primes alone must exceed every minor. Call vcg_twins_free even if this fails. */
bool vcg_twins_init(vcg_twins *twins, const vcg_residues *vectors, bool descending, vcg_stop *stop);
void vcg_twins_free(vcg_twins *twins);

/* forms[j·stride] and the next word are two generic linear forms of the vector that came from
 * row members[j]. Their ratio suggests the twins, and the witness confirms them. */
vcg_status vcg_twins_find(vcg_twins *twins, int depth, const uint64_t *forms, size_t stride,
                          const int32_t *members, int size);

#endif
