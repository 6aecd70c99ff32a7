/* The tree of least cost, by dynamic programming over cuts with the bounds of MurTree and ConTree.
 *
 * A point with a positive gain wants label 1, one with a negative gain wants label 0, and the other
 * label costs the gain's size. The sizes must sum to less than 2^62. It takes O((m·n)^depth) steps
 * at worst, and O(depth·m·n) memory. */
#ifndef VCG_TREES_FIT_H
#define VCG_TREES_FIT_H

#include "orders/trees/node.h"

typedef struct {
    int64_t cost;
    size_t length;
    vcg_branch *tree; /* with room for two entries a point */
} vcg_fitted;

/* Splits by Gini's impurity, but fits the last `levels` ≥ 1 levels exactly. */
void vcg_grow_tree(vcg_tree_search *s, const int64_t *gains, size_t depth, size_t levels,
                   vcg_fitted *grown);

/* Replaces `best` by the best tree of depth ≥ 2 whose root cuts this column, if that costs less.
 * If the search is stopped, `best` is the best one so far. */
void vcg_improve_tree(vcg_tree_search *s, const int64_t *gains, size_t depth, size_t column,
                      vcg_fitted *best);

#endif
