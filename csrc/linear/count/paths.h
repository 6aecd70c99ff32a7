/* Knuth's estimator: unbiased estimates of the number of chambers modulo a prime, each from one
 * random path down the tree of deletion and restriction.
 *
 * A child is chosen in proportion to the bound from its prefix ranks (prefix_ranks.py), and the
 * estimate is the product of the inverse probabilities. The children's bounds sum to at most their
 * parent's, so no estimate passes the root's. A path costs up to size·rank²/2 steps. */
#ifndef VCG_COUNT_PATHS_H
#define VCG_COUNT_PATHS_H

#include "linear/count/problem.h"

/* Each row holds two generic linear forms and then `rank` coordinates, in a basis such that every
 * prefix of the rows spans the first few coordinates. There are no check primes: a coincidence can
 * only lower the count. `uniforms` has `rank` numbers in [0, 1) for each path, and `bits` gets log₂
 * of its estimate. */
vcg_status vcg_sample_paths(const vcg_residues *vectors, const double *uniforms, int paths,
                            double *bits, vcg_stop *stop);

#endif
