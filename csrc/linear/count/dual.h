/* Deletion and contraction on the Gale dual, whose rank is small when the points are few. It costs
 * about ten times what count.h does in that rank.
 *
 * The chambers of a configuration are ±G of its dual, with G the sum of (−1)^rank over all
 * subsets. If the parallel classes have sizes s_i, then G = 1 − Σ (2^s_i − 1)·G(the classes
 * before the i-th, projected along it). In rank 2, G = 2^(Σ s_i) − 2·Σ (2^s_i − 1). */
#ifndef VCG_COUNT_DUAL_H
#define VCG_COUNT_DUAL_H

#include "linear/count/problem.h"

/* The subtree's share of G modulo 2^(64·words), least word first; children are numbered after
 * merging. The rank is at least 2, the basis is generic, and the check primes as in parallels.h. */
vcg_status vcg_count_dual(const vcg_residues *vectors, const vcg_subtree *task, uint64_t *share,
                          int words, vcg_stop *stop);

#endif
