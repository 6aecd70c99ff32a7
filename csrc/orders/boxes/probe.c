/* Knuth's estimate of a tree's size from one random path. A child is chosen in proportion to a
 * guess at the sets below it. Any positive guess leaves the estimate unbiased; a good one steadies
 * it. */
#include "base/hash.h"
#include "orders/boxes/leaves.h"

/* The share of the sets that is left when the free points fall from `before` to `after`. With r
 * further faces to choose, the sets number about C(free, r), and at most 2^free. Ties make them
 * depend far less on the number of points, hence the floor. */
static double share_left(size_t before, size_t after, size_t directions) {
    double kept = (double)(after + 1) / (double)(before + 1), least = 0.5 * kept * kept, share = 1;
    for (size_t points = before; points > after && share > least; points--) {
        double step = 1 - 0.6 * (double)directions / (double)(points + 1);
        share *= step > 0.5 ? step : 0.5;
    }
    return share > least ? share : least;
}

/* Replaces the node at the bottom of the stack by a random child; returns the inverse
 * probability. */
static double descend(vcg_box_tree *tree, uint64_t *random, vcg_stop *stop) {
    size_t words = tree->words;
    vcg_box_node *node = vcg_box_at(tree, 0, words), *chosen = vcg_box_at(tree, 2, words);
    size_t free_points = vcg_box_free_points(node, words), faces = node->faces;
    size_t directions = tree->directions - node->direction - 1;
    uint64_t *face = tree->faces + faces * words;
    double guess = 1, total = 0, chosen_guess = 1;
    for (bool more = true; more;) {
        tree->pending = 1;
        vcg_box_node *child = vcg_box_branch(tree, node, words);
        more = child != node && !vcg_stopped(stop);
        size_t left = vcg_box_free_points(child, words);
        if (guess > 1e-9) guess *= share_left(free_points, left, directions);
        free_points = left;
        total += guess;
        if ((double)(vcg_splitmix((*random)++) >> 11) * 0x1p-53 * total >= guess) continue;
        chosen_guess = guess;
        vcg_box_copy(chosen, child, words);
        for (size_t w = 0; w < words; w++) tree->scratch[w] = face[w];
    }
    vcg_box_copy(node, chosen, words);
    for (size_t w = 0; w < words; w++) face[w] = tree->scratch[w];
    return total / chosen_guess;
}

vcg_status vcg_boxes_probe(const vcg_orders *orders, const uint64_t *seeds, size_t paths,
                           double *factors, double *efforts, vcg_stop *stop) {
    vcg_box_tree *tree = vcg_box_tree_new(orders, false);
    if (!tree) return VCG_NO_MEMORY;
    size_t entries = tree->directions - 1;
    for (size_t path = 0; path < paths; path++, factors += entries, efforts += entries) {
        vcg_box_tree_restart(tree);
        uint64_t random = seeds[path], sets = 0;
        for (size_t d = 0; !sets && !vcg_stopped(stop); d++) {
            tree->effort = 0;
            sets = vcg_box_close(tree, vcg_box_at(tree, 0, tree->words), tree->words);
            if (!sets) factors[d] = descend(tree, &random, stop);
            efforts[d] = (double)tree->effort;
        }
        factors[entries - 1] = (double)sets;
    }
    vcg_box_tree_free(tree);
    return vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
