/* A random triangular change of basis modulo a prime, which makes the last coordinates generic.
 * Each of those takes O(size·rank) steps. */
#ifndef VCG_COUNT_GENERIC_BASIS_H
#define VCG_COUNT_GENERIC_BASIS_H

#include <stddef.h>

#include "base/control.h"
#include "exact/residue.h"

/* Adds to each of the `last` coordinates a combination of those before it. That is invertible
 * whatever the factors (last × rank, below the prime), so no dependence appears or disappears. */
static inline vcg_status vcg_make_generic(uint64_t *rows, size_t size, size_t rank, size_t last,
                                          const uint64_t *factors, uint64_t prime, vcg_stop *stop) {
    vcg_modulus modulus = vcg_modulus_of(prime);
    for (uint64_t *row = rows; row < rows + size * rank; row += rank) {
        if (vcg_stopped(stop)) return VCG_STOPPED;
        for (size_t k = 0, c = rank - 1; k < last; k++, c--)
            for (size_t earlier = 0; earlier < c; earlier++) {
                uint64_t term =
                    vcg_residue_product(row[earlier], factors[k * rank + earlier], modulus);
                row[c] += row[c] + term < prime ? term : term - prime;
            }
    }
    return VCG_OK;
}

#endif
