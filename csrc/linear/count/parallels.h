/* The parallel classes of a node's vectors, by hashing modulo a prime below 2^62. It takes O(size)
 * expected steps, and a confirmation for each repeat. */
#ifndef VCG_COUNT_PARALLELS_H
#define VCG_COUNT_PARALLELS_H

#include "linear/count/confirm.h"

typedef struct {
    vcg_modulus modulus;
    vcg_checker *checker;
    uint64_t *keys;
    int32_t *table;
    int32_t *first; /* the result: for each vector, the earliest one parallel to it */
} vcg_parallels;

/* The check primes alone must exceed every minor. Call vcg_parallels_free even if this fails. */
bool vcg_parallels_init(vcg_parallels *found, const vcg_residues *vectors, vcg_stop *stop);
void vcg_parallels_free(vcg_parallels *found);

/* forms[j·stride] and the next word are two generic linear forms of the vector that came from
 * row members[j]. Their ratio suggests which are parallel, and the check primes confirm it. */
vcg_status vcg_parallels_find(vcg_parallels *found, int depth, const uint64_t *forms, size_t stride,
                              const int32_t *members, int size);

#endif
