/* Which covers of a flat get weight from it, in the manner of McKay's canonical augmentation. For n
 * vectors that takes O(n·|F|) steps a flat F, and a step for each pair within a class.
 *
 * Weisner's identity holds for each vector of a flat G, so also on average over any set of them,
 * its anchors, that commutes with the group. A flat F then gives G the share |anchors outside F|
 * / |anchors| of its weight. The anchors are the vectors whose affinities with G have the least
 * sum. There are few, so most shares are 0, and those covers need no further work. Without
 * affinities, every vector is an anchor. */
#ifndef VCG_SYMMETRY_ANCHORS_H
#define VCG_SYMMETRY_ANCHORS_H

#include "linear/symmetry/contraction.h"

typedef struct {
    uint32_t label, gained, total; /* a class, and the anchors in it and in its whole cover */
} vcg_share;

typedef struct {
    const vcg_contraction *contraction;
    /* [vector][vector], or NULL: symmetric, kept by the group, 0 on the diagonal and positive off
     * it, and with row sums below 2^16. */
    const uint8_t *affinities;
    uint16_t *sums;    /* of each vector with the flat */
    uint32_t *rivals;  /* the flat's vectors, by rising sum */
    uint32_t *members; /* the outside vectors by class */
    uint32_t *starts;  /* of each class in `members` */
    uint32_t *order;   /* the classes, the small ones first */
    uint32_t *scores;  /* the sums of one class's members over its cover */
    vcg_share *shares;
} vcg_anchors;

bool vcg_anchors_init(vcg_anchors *anchors, const vcg_contraction *contraction,
                      const uint8_t *affinities);
void vcg_anchors_free(vcg_anchors *anchors);

/* Fills `shares` with the nonzero ones of the contraction's current flat, and returns how many. */
size_t vcg_find_shares(vcg_anchors *anchors);

#endif
