/* Whitney's broken-circuit theorem: W_k is the number of nodes at depth k in the tree of count.h.
 * It stops at depth rank − 2, and takes some tens of steps for each node down to there. */
#ifndef VCG_COUNT_BROKEN_CIRCUITS_H
#define VCG_COUNT_BROKEN_CIRCUITS_H

#include "linear/count/problem.h"

/* Adds the subtree's nodes to `numbers`, which has rank − 1 words. The task is one of a tree of
 * rank − 1, which is at least 3. The basis is generic, and the check primes as in parallels.h. */
vcg_status vcg_count_nbc_sets(const vcg_residues *vectors, const vcg_subtree *task,
                              uint64_t *numbers, vcg_stop *stop);

#endif
