/* Where counting stops descending, because the sets below a node can be counted at once. */
#ifndef VCG_BOX_LEAVES_H
#define VCG_BOX_LEAVES_H

#include "orders/boxes/last_column.h"
#include "orders/boxes/subsets.h"

/* The sets below a node that has just settled a direction, or 0 if it should branch further. */
VCG_SPECIALISED uint64_t vcg_box_close(vcg_box_tree *tree, vcg_box_node *node, size_t words) {
    size_t left = tree->directions - node->direction, free_points = 0;
    if (left > 2) {
        free_points = vcg_box_free_points(node, words);
        if (!free_points) return 1;
        /* A table pays while a good share of all subsets is reached. */
        if (free_points > VCG_BOX_MOST_FREE || free_points > left + 6) return 0;
    }
    /* The root has no face yet to keep the set nonempty. */
    if (!node->direction) {
        for (size_t w = 0; w < words; w++) tree->faces[w] = node->sets[w];
        node->faces = 1;
    }
    return left > 2 ? vcg_box_subsets(tree, node, free_points, words)
                    : vcg_box_last_column(tree, node, words);
}

#endif
