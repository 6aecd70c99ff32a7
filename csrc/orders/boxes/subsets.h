/* The sets below a node with few free points and many directions left, 64 at a time. With f free
 * points, a direction takes up to f passes over 2^f / 64 words.
 *
 * A table has one bit for each subset of the free points: whether the directions so far can cut
 * exactly that subset away. A point gets its place in the table when a cut first reaches it. */
#ifndef VCG_BOX_SUBSETS_H
#define VCG_BOX_SUBSETS_H

#include "base/bits.h"
#include "orders/boxes/tree.h"

typedef struct {
    uint64_t *reached, *deeper; /* by any cut, and by cutting this direction to this depth */
    size_t slots, length;
} vcg_box_table;

enum { VCG_BOX_NO_SLOT = 255 };

/* Adds a point to every subset of `deeper`. */
VCG_SPECIALISED void vcg_box_take(vcg_box_table *table, uint8_t *slot) {
    uint64_t *deeper = table->deeper;
    if (*slot == VCG_BOX_NO_SLOT && (*slot = (uint8_t)table->slots++) >= 6) {
        for (size_t i = table->length; i < 2 * table->length; i++)
            table->reached[i] = deeper[i] = 0;
        table->length *= 2;
    }
    size_t length = table->length;
    if (*slot < 6) {
        uint64_t holding = vcg_subsets_holding[*slot];
        unsigned shift = 1u << *slot;
        for (size_t i = 0; i < length; i++) deeper[i] = (deeper[i] | deeper[i] << shift) & holding;
        return;
    }
    size_t half = (size_t)1 << (*slot - 6);
    for (size_t block = 0; block < length; block += 2 * half)
        for (size_t i = block; i < block + half; i++) {
            deeper[i + half] |= deeper[i];
            deeper[i] = 0;
        }
}

/* Drops the subsets that cut a whole face away. */
VCG_SPECIALISED void vcg_box_keep_face(const vcg_box_tree *tree, vcg_box_table *table,
                                       const vcg_box_node *node, const uint64_t *face,
                                       size_t words) {
    if (vcg_meet(face, node->sets + words, words)) return;
    uint64_t within = UINT64_MAX;
    size_t across = 0;
    for (size_t w = 0; w < words; w++)
        for (uint64_t rest = face[w] & node->sets[w]; rest; rest &= rest - 1) {
            uint8_t slot = tree->slots[64 * w + (size_t)vcg_lowest_bit(rest)];
            if (slot == VCG_BOX_NO_SLOT) return;
            if (slot < 6) within &= vcg_subsets_holding[slot];
            else across |= (size_t)1 << (slot - 6);
        }
    for (size_t i = across; i < table->length; i = (i + 1) | across) table->reached[i] &= ~within;
}

VCG_SPECIALISED uint64_t vcg_box_subsets(vcg_box_tree *tree, const vcg_box_node *node,
                                         size_t free_points, size_t words) {
    const uint64_t *allowed = node->sets, *forced = allowed + words;
    uint64_t *layer = tree->scratch, count = 0;
    vcg_box_table table = {tree->tables, tree->tables + ((size_t)1 << free_points) / 64 + 1, 0, 1};
    uint64_t *reached = table.reached, *deeper = table.deeper;
    for (size_t w = 0; w < words; w++)
        for (uint64_t rest = allowed[w] ^ forced[w]; rest; rest &= rest - 1)
            tree->slots[64 * w + (size_t)vcg_lowest_bit(rest)] = VCG_BOX_NO_SLOT;
    *reached = 1;
    for (size_t d = node->direction; d < tree->directions; d++) {
        uint32_t cursor = 0;
        for (size_t taken = 0; taken < free_points;) {
            size_t points = vcg_box_layer(tree, d, &cursor, allowed, layer, words);
            if (vcg_meet(layer, forced, words)) break;
            if (!taken) for (size_t i = 0; i < table.length; i++) deeper[i] = reached[i];
            for (size_t w = 0; w < words; w++)
                for (uint64_t rest = layer[w]; rest; rest &= rest - 1)
                    vcg_box_take(&table, &tree->slots[64 * w + (size_t)vcg_lowest_bit(rest)]);
            for (size_t i = 0; i < table.length; i++) reached[i] |= deeper[i];
            tree->effort += points * (4 + table.length / 2);
            taken += points;
        }
    }
    for (size_t k = 0; k < node->faces; k++)
        vcg_box_keep_face(tree, &table, node, tree->faces + k * words, words);
    for (size_t i = 0; i < table.length; i++) count += vcg_ones(reached[i]);
    return count;
}

#endif
