/* A depth-first count over the tree, compiled apart for up to 64 points. */
#include "base/backend.h"
#include "orders/boxes/leaves.h"

enum { REPORTED_EFFORT = 1 << 16 };

VCG_SPECIALISED void walk(vcg_box_tree *tree, vcg_box_share share, vcg_tally *count,
                          vcg_stop *stop, size_t words) {
    size_t skip = share.part;
    while (tree->pending && !vcg_stopped(stop)) {
        vcg_box_node *node = vcg_box_at(tree, tree->pending - 1, words);
        if (node->cursor) node = vcg_box_branch(tree, node, words);
        for (;; node = vcg_box_branch(tree, node, words)) {
            if (node->direction < share.depth) continue;
            if (node->direction == share.depth) {
                if (skip--) break;
                skip = share.parts - 1;
            }
            uint64_t sets = vcg_box_close(tree, node, words);
            vcg_tally_add(count, sets);
            if (sets) break;
        }
        tree->pending--;
        if (tree->effort < REPORTED_EFFORT) continue;
        vcg_spend(stop, tree->effort);
        tree->effort = 0;
    }
    vcg_spend(stop, tree->effort);
}

VCG_SPECIALISED void walk_any(vcg_box_tree *tree, vcg_box_share share, vcg_tally *count,
                              vcg_stop *stop) {
    /* A local copy, which the compiler knows that no store to a set can alter. */
    vcg_box_tree local = *tree;
    if (local.words == 1) walk(&local, share, count, stop, 1);
    else walk(&local, share, count, stop, local.words);
}

#if VCG_HAS_AVX2
__attribute__((target("avx2,bmi,bmi2,popcnt")))
#endif
static void walk_avx2(vcg_box_tree *tree, vcg_box_share share, vcg_tally *count, vcg_stop *stop) {
    walk_any(tree, share, count, stop);
}

vcg_status vcg_boxes_count(const vcg_orders *orders, vcg_box_share share, bool avx2,
                           vcg_tally *count, vcg_stop *stop) {
    vcg_box_tree *tree = vcg_box_tree_new(orders, false);
    if (!tree) return VCG_NO_MEMORY;
    if (avx2) walk_avx2(tree, share, count, stop);
    else walk_any(tree, share, count, stop);
    vcg_box_tree_free(tree);
    return vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
