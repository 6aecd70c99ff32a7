/* The leaves of the tree, as packed labellings. The stack holds the place between calls. */
#include "orders/boxes/tree.h"

enum { EFFORT_PER_CALL = 1 << 24 };

VCG_SPECIALISED size_t list(vcg_box_tree *tree, uint8_t *out, size_t room, size_t words) {
    size_t width = (tree->size + 7) / 8, written = 0;
    for (tree->effort = 0; tree->pending && written < room && tree->effort < EFFORT_PER_CALL;) {
        vcg_box_node *node = vcg_box_at(tree, tree->pending - 1, words);
        const uint64_t *allowed = node->sets;
        if (node->direction < tree->directions &&
            vcg_box_survives(allowed, allowed, allowed + words, words)) {
            vcg_box_branch(tree, node, words);
            continue;
        }
        for (size_t i = 0; i < width; i++) *out++ = (uint8_t)(allowed[i / 8] >> i % 8 * 8);
        written++;
        tree->pending--;
    }
    return written;
}

bool vcg_boxes_list(vcg_box_tree *tree, uint8_t *out, size_t room, size_t *written) {
    vcg_box_tree local = *tree;
    *written = local.words == 1 ? list(&local, out, room, 1) : list(&local, out, room, local.words);
    return (tree->pending = local.pending);
}
