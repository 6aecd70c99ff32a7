/* The search tree of the sets that boxes cut out. Each set has one bounding box, and every face of
 * that box touches the set. So the faces are settled one direction after another. The outermost
 * points still allowed are either cut away, or become the face, and then one of them must stay in
 * the set. A cut that would empty an earlier face is not made, so every node has a leaf below it
 * and every leaf is a different set. */
#ifndef VCG_BOX_TREE_H
#define VCG_BOX_TREE_H

#include "orders/boxes/boxes.h"

typedef struct {
    uint32_t direction, cursor;
    size_t faces; /* how many faces of several points it has; single ones are `forced` */
    uint64_t sets[]; /* the allowed points, then the forced ones */
} vcg_box_node;

/* The most free points whose subsets are tabulated; see subsets.h. */
enum { VCG_BOX_MOST_FREE = 18 };

struct vcg_box_tree {
    size_t size, directions, words;
    /* Per direction, `size` entries from the outside in. With one word, each is the set of points
     * with one value; otherwise twice a point, plus 1 if the next one has the same value. */
    uint64_t *layers;
    uint64_t *tops; /* the last point of each value of the last column */
    uint64_t *faces, *scratch, *tables;
    uint8_t *slots;
    char *stack; /* the nodes still to visit */
    size_t pending;
    uint64_t effort; /* steps done since the caller last cleared it */
};

VCG_SPECIALISED vcg_box_node *vcg_box_at(const vcg_box_tree *tree, size_t index, size_t words) {
    return (vcg_box_node *)(tree->stack + index * (sizeof(vcg_box_node) + 16 * words));
}

VCG_SPECIALISED void vcg_box_copy(vcg_box_node *to, const vcg_box_node *from, size_t words) {
    *to = *from;
    for (size_t w = 0; w < 2 * words; w++) to->sets[w] = from->sets[w];
}

VCG_SPECIALISED size_t vcg_box_free_points(const vcg_box_node *node, size_t words) {
    size_t count = 0;
    for (size_t w = 0; w < words; w++) count += vcg_ones(node->sets[w] ^ node->sets[words + w]);
    return count;
}

/* Finds the next layer that holds allowed points, which must exist, and returns how many. */
VCG_SPECIALISED size_t vcg_box_layer(vcg_box_tree *tree, size_t direction, uint32_t *cursor,
                                     const uint64_t *allowed, uint64_t *layer, size_t words) {
    const uint64_t *first = tree->layers + direction * tree->size, *next = first + *cursor;
    size_t count = 0;
    if (words == 1) {
        while (!(*next & *allowed)) next++;
        count = vcg_ones(*layer = *next++ & *allowed);
    } else {
        for (size_t w = 0; w < words; w++) layer[w] = 0;
        while (!(allowed[*next / 128] & vcg_bit(*next / 2))) next++;
        do {
            uint64_t bit = allowed[*next / 128] & vcg_bit(*next / 2);
            layer[*next / 128] |= bit;
            count += bit != 0;
        } while (*next++ & 1);
    }
    tree->effort += 4 + 2 * words + (size_t)(next - first) - *cursor;
    *cursor = (uint32_t)(next - first);
    return count;
}

/* Whether some of `face` is still allowed once `layer` is cut away. */
VCG_SPECIALISED bool vcg_box_survives(const uint64_t *face, const uint64_t *allowed,
                                      const uint64_t *layer, size_t words) {
    uint64_t rest = 0;
    for (size_t w = 0; w < words; w++) rest |= face[w] & allowed[w] & ~layer[w];
    return rest;
}

/* Settles the node's direction at its outermost layer, and returns the child. If the layer could
 * be cut away instead, the node stays behind without it, and the child is the next on the stack. */
VCG_SPECIALISED vcg_box_node *vcg_box_branch(vcg_box_tree *tree, vcg_box_node *node, size_t words) {
    uint64_t *allowed = node->sets, *layer = tree->faces + node->faces * words;
    size_t count = vcg_box_layer(tree, node->direction, &node->cursor, allowed, layer, words);
    bool optional = node->direction ? !vcg_meet(layer, allowed + words, words)
                                    : vcg_box_survives(allowed, allowed, layer, words);
    for (size_t k = node->faces; optional && k--;)
        optional = vcg_box_survives(tree->faces + k * words, allowed, layer, words);
    vcg_box_node *child = node;
    if (optional) {
        child = vcg_box_at(tree, tree->pending++, words);
        vcg_box_copy(child, node, words);
        for (size_t w = 0; w < words; w++) allowed[w] ^= layer[w];
    }
    /* A layer that could not be cut is touched anyway. The first face keeps the set nonempty. */
    if (optional || !child->direction) {
        if (count > 1) child->faces++;
        else for (size_t w = 0; w < words; w++) child->sets[words + w] |= layer[w];
    }
    tree->effort += (2 + node->faces) * words;
    child->direction++;
    child->cursor = 0;
    return child;
}

/* Leaves only the root on the stack. */
void vcg_box_tree_restart(vcg_box_tree *tree);

#endif
