/* The signed circuits of a few vectors, from their chirotope: the signs of the C(size, rank)
 * maximal minors. Each set of rank + 1 rows then takes O(rank) steps.
 *
 * Subsets of rows are numbered in colexicographic order: s₁ < s₂ < … has the number Σ C(s_i, i).
 * By Cramer's rule, rank + 1 rows are cancelled by their minors with alternating signs. Unless
 * all are zero, that is a circuit, and every circuit arises so. */
#ifndef VCG_CIRCUITS_H
#define VCG_CIRCUITS_H

#include "base/control.h"
#include "exact/wide.h"

#define VCG_MOST_ROWS 31

/* The rows with a positive coefficient and those with a negative one, as bits. */
typedef struct {
    uint32_t plus, minus;
} vcg_circuit;

/* Stores the signs of the minors with numbers from `first` up to `end` in `signs`, which comes
 * zeroed. `width` limbs must hold every minor. Subsets share the elimination of their last rows. */
vcg_status vcg_minor_signs(const vcg_limb *vectors, size_t size, size_t rank, size_t width,
                           size_t first, size_t end, int8_t *signs, vcg_stop *stop);

/* From the signs of all minors. `circuits` has room for C(size, rank + 1); some may repeat. */
vcg_status vcg_circuits(const int8_t *signs, size_t size, size_t rank, vcg_circuit *circuits,
                        size_t *count, vcg_stop *stop);

#endif
