#include "linear/symmetry/image.h"

#include <stdlib.h>

#include "base/hash.h"

/* Up to this many candidates, the rarest score is worth its quadratic search. */
#define FEW_CANDIDATES 48

static void hash_products(const vcg_group *group, size_t i, size_t j, uint16_t *row) {
    const int64_t *left = group->left + i * group->rank, *right = group->right + j * group->rank;
    uint64_t product = 0;
    for (size_t c = 0; c < group->rank; c++) product += (uint64_t)(left[c] * right[c]);
    product %= group->prime;
    row[2 * j] = (uint16_t)vcg_hash(vcg_hash(product));
    row[2 * j + 1] = (uint16_t)vcg_hash(vcg_hash(product ? group->prime - product : 0));
}

void vcg_tabulate_products(const vcg_group *group, uint16_t *products) {
    for (size_t i = 0; i < group->count; i++)
        for (size_t j = 0; j < group->count; j++)
            hash_products(group, i, j, products + 2 * i * group->count);
}

bool vcg_mover_init(vcg_mover *mover, const vcg_group *group) {
    size_t points = 2 * group->count;
    *mover = (vcg_mover){
        .group = group,
        .points = calloc(points, sizeof(uint32_t)),
        .colours = calloc(points, sizeof(uint32_t)),
        .candidates = calloc(points, sizeof(uint32_t)),
        .scores = calloc(points, sizeof(uint32_t)),
        .products = calloc(points, sizeof(uint16_t)),
    };
    return mover->points && mover->colours && mover->candidates && mover->scores && mover->products;
}

void vcg_mover_free(vcg_mover *mover) {
    free(mover->points);
    free(mover->colours);
    free(mover->candidates);
    free(mover->scores);
    free(mover->products);
}

/* By point, the hashed products with this vector. Only the flat's entries need be valid. */
static inline const uint16_t *products_with(vcg_mover *mover, size_t vector) {
    const vcg_group *group = mover->group;
    if (group->products) return group->products + 2 * vector * group->count;
    for (size_t k = 0; k < mover->size; k += 2)
        hash_products(group, vector, mover->points[k] / 2, mover->products);
    return mover->products;
}

/* A hash of the multiset of (product with the point, colour) over the flat. */
static inline uint32_t score_of(vcg_mover *mover, uint32_t point) {
    const uint16_t *products = products_with(mover, point / 2);
    uint32_t score = 0, sign = point & 1;
    for (size_t k = 0; k < mover->size; k += 2) {
        uint32_t member = mover->points[k] ^ sign;
        score += products[member] * mover->colours[k];
        score += products[member ^ 1] * mover->colours[k + 1];
    }
    return score;
}

static void colour_by_products(vcg_mover *mover) {
    for (size_t k = 0; k < mover->size; k++) mover->colours[k] = 1;
    for (size_t k = 0; k < mover->size; k += 2)
        mover->scores[k] = score_of(mover, mover->points[k]);
    for (size_t k = 0; k < mover->size; k++)
        mover->colours[k] = (uint32_t)vcg_hash(mover->scores[k & ~(size_t)1]);
}

/* The flat's own points, if it meets a large orbit; otherwise all the orbit. */
static size_t list_candidates(vcg_mover *mover, size_t level) {
    const vcg_group *group = mover->group;
    const int32_t *positions = group->positions + level * 2 * group->count;
    size_t length = (size_t)(group->starts[level + 1] - group->starts[level]), count = 0;
    /* Negation is a symmetry of every flat, so the first level can ignore signs. */
    if (length > mover->size)
        for (size_t k = 0; k < mover->size; k += level ? 1 : 2)
            if (positions[mover->points[k]] >= 0) mover->candidates[count++] = mover->points[k];
    if (count) return count;
    for (const uint16_t *point = group->orbits + group->starts[level]; length--; point++)
        mover->candidates[count++] = *point;
    return count;
}

/* The candidate with the rarest score, which is least likely to hide a tie, then the least. */
static uint32_t choose(vcg_mover *mover, size_t count) {
    if (count == 1) return mover->candidates[0];
    uint32_t *scores = mover->scores;
    for (size_t i = 0; i < count; i++) scores[i] = score_of(mover, mover->candidates[i]);
    uint64_t best = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        uint32_t ties = 0;
        if (count <= FEW_CANDIDATES)
            for (size_t j = 0; j < count; j++) ties += scores[j] == scores[i];
        uint64_t key = (uint64_t)ties << 48 | (uint64_t)scores[i] << 16 | mover->candidates[i];
        best = key < best ? key : best;
    }
    return (uint16_t)best;
}

static void descend(vcg_mover *mover, size_t level) {
    const vcg_group *group = mover->group;
    uint32_t chosen = choose(mover, list_candidates(mover, level));
    size_t place = (size_t)group->positions[level * 2 * group->count + chosen];
    const uint16_t *move = group->moves + place * group->count;
    const uint16_t *products = products_with(mover, chosen / 2);
    for (size_t k = 0; k < mover->size; k++) {
        uint32_t point = mover->points[k];
        uint32_t colour = (mover->colours[k] + products[point ^ (chosen & 1)]) * 0x9e3779b1u;
        mover->colours[k] = colour ^ colour >> 15;
        mover->points[k] = move[point / 2] ^ (point & 1);
    }
}

void vcg_move(vcg_mover *mover, const uint32_t *vectors, size_t size, uint64_t *image) {
    mover->size = 2 * size;
    for (size_t k = 0; k < mover->size; k++) mover->points[k] = 2 * vectors[k / 2] + k % 2;
    if (mover->group->depth) colour_by_products(mover);
    for (size_t level = 0; level < mover->group->depth; level++) descend(mover, level);
    for (size_t k = 0; k < mover->size; k += 2)
        image[mover->points[k] / 128] |= (uint64_t)1 << mover->points[k] / 2 % 64;
}
