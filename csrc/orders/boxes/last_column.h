/* The sets below a node with one column left: the intervals of allowed values that touch every
 * face. Bits are in the order of that column, so they are counted by ranks and never visited. */
#ifndef VCG_BOX_LAST_COLUMN_H
#define VCG_BOX_LAST_COLUMN_H

#include "orders/boxes/tree.h"

/* The first allowed point of `set` from `start` on, or SIZE_MAX. */
VCG_SPECIALISED size_t vcg_box_next(const uint64_t *set, const uint64_t *allowed, size_t start,
                                    size_t words) {
    uint64_t mask = UINT64_MAX << start % 64;
    for (size_t w = start / 64; w < words; w++, mask = UINT64_MAX)
        if (set[w] & allowed[w] & mask)
            return 64 * w + (size_t)vcg_lowest_bit(set[w] & allowed[w] & mask);
    return SIZE_MAX;
}

/* How many allowed values are less than this point's. */
VCG_SPECIALISED uint64_t vcg_box_rank(const uint64_t *present, size_t point, size_t words) {
    if (words == 1) return vcg_ones(*present & (vcg_bit(point) - 1));
    return present[words + point / 64] + vcg_ones(present[point / 64] & (vcg_bit(point) - 1));
}

VCG_SPECIALISED uint64_t vcg_box_last_column(vcg_box_tree *tree, const vcg_box_node *node,
                                             size_t words) {
    const uint64_t *allowed = node->sets, *forced = allowed + words;
    uint64_t *present = tree->scratch, values = 0, carry = 0;
    size_t first_forced = vcg_box_next(forced, allowed, 0, words), last_forced = 0;
    for (size_t w = 0; w < words; w++) {
        /* Adding ones below each value's top bit carries into it if any of them is allowed. */
        uint64_t tops = tree->tops[w], partial = (allowed[w] & ~tops) + ~tops;
        uint64_t sum = partial + carry;
        carry = partial < ~tops || sum < partial;
        present[w] = (sum | allowed[w]) & tops;
        present[words + w] = values;
        values += vcg_ones(present[w]);
        if (forced[w]) last_forced = 64 * w + vcg_highest(forced[w]);
    }
    /* Lower ends from `start` up to the nearest face all need the same least upper end. */
    uint64_t count = 0, lower_ends = 0;
    tree->effort += 4 * words;
    for (size_t start = 0; start <= first_forced;) {
        size_t nearest = first_forced, farthest = last_forced;
        tree->effort += 3 + node->faces * (1 + words / 4);
        for (size_t k = 0; k < node->faces; k++) {
            size_t next = vcg_box_next(tree->faces + k * words, allowed, start, words);
            nearest = next < nearest ? next : nearest;
            farthest = next > farthest ? next : farthest;
        }
        if (farthest == SIZE_MAX) break;
        uint64_t reach = vcg_box_rank(present, nearest, words) + 1;
        count += (reach - lower_ends) * (values - vcg_box_rank(present, farthest, words));
        lower_ends = reach;
        start = nearest + 1;
    }
    return count;
}

#endif
