/* Whether a tree gives some labels. A subset of points that a tree fits is fitted too, so a working
 * cut of a column is found by bisection: O((2m·log n)^(depth − 2)·m²·n) steps at worst. */
#ifndef VCG_TREES_DECIDE_H
#define VCG_TREES_DECIDE_H

#include "orders/trees/node.h"

/* `labels` holds 0 or 1 for each row. */
bool vcg_tree_exists(vcg_tree_search *s, vcg_node node, const uint8_t *labels, size_t depth);

/* For mixed labels and depth ≥ 1: a cut of the column whose sides both have trees of depth − 1, or
 * 0 if there is none. */
size_t vcg_working_cut(vcg_tree_search *s, vcg_node node, const uint8_t *labels, size_t column,
                       size_t depth);

/* Writes a tree with these labels, and returns its length, or 0 if there is none. */
size_t vcg_tree_with(vcg_tree_search *s, vcg_node node, const uint8_t *labels, size_t depth,
                     vcg_branch *tree);

#endif
