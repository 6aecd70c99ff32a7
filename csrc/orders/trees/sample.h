/* Unbiased estimates of the number of labellings, after Karp and Luby: draw a tree, and return one
 * over its probability if it is the canonical tree of its labels, and otherwise 0. That test costs
 * about one decision of decide.h at each node of the tree.
 *
 * The canonical tree is a leaf if the labels agree. Otherwise its root is the last working cut of
 * the first column that has one, and its subtrees are canonical. */
#ifndef VCG_TREES_SAMPLE_H
#define VCG_TREES_SAMPLE_H

#include "orders/trees/node.h"

/* Writes log₂ of one estimate per seed for a depth ≥ 2, and returns log₂ of a bound on the trees.
 * No estimate passes it, or 2^size, by more than rounding.
 * For 2 ≤ t < depth, bounds[t·(size + 1) + k] is log₂ of a bound on the estimates of depth t on any
 * k points, by the recurrence of docs/algorithms/trees.md. */
double vcg_sample_trees(vcg_tree_search *s, size_t depth, const double *bounds,
                        const uint64_t *seeds, size_t samples, double *bits);

#endif
