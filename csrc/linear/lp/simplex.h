/* An exact, warm-started simplex method with Bland's rule: does one more row cut a chamber?
 *
 * The basis is `rank` signed rows, and its inverse is kept free of fractions: ray j has the product
 * `determinant` > 0 with basis row j, and 0 with the others. All of these numbers are minors of the
 * vectors. A pivot costs about 4·rank² + constraints·rank products. */
#ifndef VCG_SIMPLEX_H
#define VCG_SIMPLEX_H

#include "base/control.h"
#include "exact/wide.h"

typedef struct {
    const vcg_limb *vectors;
    size_t rank, bits, width;
    vcg_limb *rays, *shares, *determinant, *inverse, *scratch;
    /* The basis: a row, and the sign with which it entered. At first unit vectors, of sign 0. */
    size_t *rows;
    int8_t *signs;
    size_t answer; /* the place of the ray that the last feasible problem found */
    vcg_stop *stop;
} vcg_simplex;

/* Every minor of the vectors is below 2^bits, and an entry has bits / 64 + 1 limbs. Call
 * `vcg_simplex_free` also on failure. */
vcg_status vcg_simplex_init(vcg_simplex *s, const vcg_limb *vectors, size_t rank, size_t bits,
                            vcg_stop *stop);
void vcg_simplex_free(vcg_simplex *s);

/* Whether some ray has a product > 0 with `row`, and ≥ 0 with the `count` rows in `constraints`,
 * each row taken with its entry of `signs`. The constraints ascend, and imply all the signed rows
 * before `row`. The answer means nothing once the stop flag is set. */
bool vcg_simplex_cuts(vcg_simplex *s, size_t row, const size_t *constraints, size_t count,
                      const int8_t *signs);

/* Gives the rows from `first` up to `end` their sign on the ray just found, unless that is 0. */
void vcg_simplex_signs(const vcg_simplex *s, size_t first, size_t end, int8_t *signs);

#endif
