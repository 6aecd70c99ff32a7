/* The nonempty sets of points that boxes cut out, by backtracking over the tree of tree.h. For n
 * points in m columns, a count visits up to about C(n, 2m − 2) nodes. */
#ifndef VCG_BOXES_H
#define VCG_BOXES_H

#include "base/control.h"
#include "orders/orders.h"
#include "orders/point_sets.h"

/* Of the nodes that have settled `depth` directions, at most 2·dim − 2, every parts-th. */
typedef struct {
    size_t depth, part, parts;
} vcg_box_share;

/* Adds the sets below these nodes to `count`. */
vcg_status vcg_boxes_count(const vcg_orders *orders, vcg_box_share share, bool avx2,
                           vcg_tally *count, vcg_stop *stop);

/* Walks one random path per seed, and fills a row of 2·dim − 1 entries in two tables that come
 * filled with 1 and 0. Entry d of `factors` is the inverse probability of the choice in direction
 * d; the last is the number of sets where the path ended. Their product is an unbiased estimate of
 * the count. `efforts` gets the steps that counting spends at each node of the path. */
vcg_status vcg_boxes_probe(const vcg_orders *orders, const uint64_t *seeds, size_t paths,
                           double *factors, double *efforts, vcg_stop *stop);

/* Adds to `found` the hits of trials[k] trials with k points each; see hits.c. */
vcg_status vcg_boxes_hits(const vcg_orders *orders, size_t coarse, const int64_t *trials,
                          size_t most_members, uint64_t seed, uint64_t *found, vcg_stop *stop);

typedef struct vcg_box_tree vcg_box_tree;

/* With `by_row`, a point's bit is its row; otherwise its place in the last column. */
vcg_box_tree *vcg_box_tree_new(const vcg_orders *orders, bool by_row);
void vcg_box_tree_free(vcg_box_tree *tree);

/* Writes up to `room` further sets of a tree made by row, and returns whether more remain. It also
 * returns after a few milliseconds. */
bool vcg_boxes_list(vcg_box_tree *tree, uint8_t *out, size_t room, size_t *written);

#endif
