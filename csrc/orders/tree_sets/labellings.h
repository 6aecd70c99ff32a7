/* All the labellings that trees give a set of points, by recursion over its cuts with a memo. A cut
 * takes steps in proportion to the product of its two sides' numbers of labellings.
 *
 * Labellings come in complementary pairs, so a list holds only those that give the set's first
 * point label 0. */
#ifndef VCG_TREE_LABELLINGS_H
#define VCG_TREE_LABELLINGS_H

#include "orders/ranked.h"
#include "orders/tree_sets/set_list.h"

typedef struct vcg_memo vcg_memo;

typedef struct {
    vcg_ranked points;
    vcg_set_store store;
    vcg_memo **chains;
    size_t chain_count, remembered;
    vcg_set_list whole; /* one set: all the points */
} vcg_lister;

/* Check `store.status` afterwards, and end it in any case. */
void vcg_lister_begin(vcg_lister *lister, vcg_ranked points, size_t most_bytes, vcg_stop *stop);
void vcg_lister_end(vcg_lister *lister);

/* Fills an empty list, for a nonempty set and a depth ≥ 1. At depth 1 the constant comes first, and
 * the others are the set's cuts. */
void vcg_tree_labellings(vcg_lister *lister, const uint64_t *set, size_t depth, vcg_set_list *out);

/* Half the number of labellings of all the points. */
vcg_status vcg_count_tree_labellings(vcg_ranked points, size_t depth, size_t most_bytes,
                                     uint64_t *half, vcg_stop *stop);

#endif
