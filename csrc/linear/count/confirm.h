/* A multimodular zero test, which confirms that two vectors are parallel once some pivots are
 * projected out. Projecting a row along one pivot takes O(rank) steps for each check prime.
 *
 * That holds when the two and the pivots are linearly dependent, so when all their largest minors
 * are zero. A minor that is zero modulo primes whose product exceeds it is zero. A pivot that
 * vanishes modulo a check prime does no harm: the set is then dependent modulo that prime.
 * Rows are projected only when asked for, and remembered until a pivot above them changes. */
#ifndef VCG_COUNT_CONFIRM_H
#define VCG_COUNT_CONFIRM_H

#include "exact/residue.h"
#include "linear/count/problem.h"

typedef struct {
    int32_t pivot;      /* the row projected out on the way to this depth */
    uint64_t version;   /* changes with that pivot */
    uint64_t *versions; /* for each row, the version that it was last projected for */
    uint64_t *rows;
    size_t row_stride, prime_stride;
} vcg_checker_level;

typedef struct {
    int primes, rank;
    vcg_modulus *moduli;
    uint64_t latest_version, *versions, *rows;
    vcg_stop *stop;
    vcg_checker_level levels[];
} vcg_checker;

/* Returns NULL if memory runs out. */
vcg_checker *vcg_checker_new(const vcg_residues *vectors, vcg_stop *stop);
void vcg_checker_free(vcg_checker *checker);

/* Goes from `depth` to the next by projecting along `row`. */
static inline void vcg_checker_pivot(vcg_checker *checker, int depth, int32_t row) {
    checker->levels[depth + 1].pivot = row;
    checker->levels[depth + 1].version = ++checker->latest_version;
}

/* VCG_OK if the rows are parallel at this depth modulo every check prime. */
vcg_status vcg_checker_parallel(vcg_checker *checker, int depth, int32_t row, int32_t other);

#endif
