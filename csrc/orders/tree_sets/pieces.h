/* The union of the pieces, one for each cut at the root, by a partitioned hash join. A bucket takes
 * a few steps for each of its members, and a look-up for each set of each piece's shorter list.
 *
 * A piece holds a | b for all labellings a and b of its two sides. The hash of a set is the XOR of
 * its points' hashes, so the pairs whose hash begins with some bits, a bucket, can be found without
 * forming any other. Equal sets share a bucket, so only one bucket is in memory at a time. */
#ifndef VCG_TREE_PIECES_H
#define VCG_TREE_PIECES_H

#include "orders/tree_sets/labellings.h"

/* The sides' lists, one after another: two for each piece, of which the shorter comes first. Only
 * labellings that give point 0 label 0 arise.
 *
 * A list of n sets is sorted by the first ⌊log₂ n⌋ bits of their hashes. Entry i of its part of
 * `index` is the place in it where those bits reach i. */
typedef struct {
    size_t count, words;
    uint64_t *ends; /* 2·count: where each list ends */
    uint64_t *sets;
    uint32_t *hashes, *index;
} vcg_pieces;

/* For a depth ≥ 2. Free the pieces whatever the status, which is VCG_UNDECIDED if they need more
 * than `most_bytes`. */
vcg_status vcg_pieces_build(vcg_ranked points, size_t depth, size_t most_bytes, vcg_pieces *pieces,
                            vcg_stop *stop);
void vcg_pieces_free(vcg_pieces *pieces);

/* Counts the distinct sets of the buckets from `first` to before `last`, among 2^bits ≤ 2^24. They
 * are added to `found`, which the caller frees, unless that is NULL. */
vcg_status vcg_pieces_join(const vcg_pieces *pieces, unsigned bits, uint64_t first, uint64_t last,
                           uint64_t *count, vcg_set_list *found, vcg_stop *stop);

#endif
