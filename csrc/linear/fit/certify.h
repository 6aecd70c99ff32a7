/* Floating-point filters: proofs about rows whose entries are at most 1 and off by at most 2^-52. A
 * separator takes one product a row, and an obstruction O(rank³) steps. */
#ifndef VCG_FIT_CERTIFY_H
#define VCG_FIT_CERTIFY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether every chosen row certainly has a positive product with the weights. */
bool vcg_surely_positive(const double *rows, size_t width, const int64_t *chosen, size_t size,
                         const double *weights);

/* Whether the width + 1 chosen rows certainly have a positive dependence. `scratch` has room for
 * 3·(width + 1)² numbers. */
bool vcg_surely_dependent(const double *rows, size_t width, const int64_t *chosen, double *scratch);

#endif
