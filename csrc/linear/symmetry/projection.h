/* The images of all vectors under a few linear forms modulo one small prime, with one number to
 * name each image's direction. It takes count·rank·dim multiplications, in lanes. */
#ifndef VCG_SYMMETRY_PROJECTION_H
#define VCG_SYMMETRY_PROJECTION_H

#include <stddef.h>
#include <stdint.h>

#include "base/backend.h"

/* Within these limits, sums of products stay below 2^37. */
enum { VCG_PROJECTION_PRIMES_BELOW = 1 << 15, VCG_PROJECTION_MOST_RANK = 128 };
enum { VCG_PROJECTION_BLOCK = 32 };

typedef struct {
    size_t stride, rank, dim; /* the stride is a multiple of the block, and prime^dim < 2^52 */
    double prime;
    double *columns;  /* [coordinate][vector] */
    double *inverses; /* of each residue, and 0 for 0 */
    double *images;   /* [form][vector], from 0 to prime − 1, with the first nonzero one 1 */
    double *keys;     /* 2^52 plus the image as a number in base `prime` */
} vcg_projection;

/* `forms` has dim × rank residues. */
typedef void vcg_project_fn(const vcg_projection *projection, const uint64_t *forms);

VCG_DECLARE(vcg_project_fn, vcg_project);

#endif
