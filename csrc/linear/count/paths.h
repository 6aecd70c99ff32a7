/* Knuth's estimator: unbiased estimates of the number of chambers, each from one random path down
 * the tree of deletion and restriction.
 *
 * A child is chosen in proportion to a guess from its size and rank, and the estimate is the
 * product of the inverse probabilities. A path costs up to size·rank²/2 steps. */
#ifndef VCG_COUNT_PATHS_H
#define VCG_COUNT_PATHS_H

#include "linear/count/problem.h"

/* Each row holds two generic linear forms and then `rank` coordinates, in a basis such that every
 * prefix of the rows spans the first few coordinates. The check primes are as in parallels.h.
 * `guesses` (rank × size) holds log₂ of the guess for each rank and size, and grows with both.
 * `uniforms` has `rank` numbers in [0, 1) for each path, and `bits` gets log₂ of its estimate. */
vcg_status vcg_sample_paths(const vcg_residues *vectors, const double *guesses,
                            const double *uniforms, int paths, double *bits, vcg_stop *stop);

#endif
