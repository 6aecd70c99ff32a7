#include "linear/symmetry/anchors.h"

#include <stdlib.h>
#include <string.h>

bool vcg_anchors_init(vcg_anchors *a, const vcg_contraction *contraction,
                      const uint8_t *affinities) {
    size_t count = contraction->vectors->count;
    *a = (vcg_anchors){
        .contraction = contraction,
        .affinities = affinities,
        .sums = calloc(count, sizeof(uint16_t)),
        .rivals = calloc(count, sizeof(uint32_t)),
        .members = calloc(count, sizeof(uint32_t)),
        .starts = calloc(count + 1, sizeof(uint32_t)),
        .shares = calloc(count, sizeof(vcg_share)),
    };
    return a->sums && a->rivals && a->members && a->starts && a->shares;
}

void vcg_anchors_free(vcg_anchors *a) {
    free(a->sums);
    free(a->rivals);
    free(a->members);
    free(a->starts);
    free(a->shares);
}

static void group_by_class(vcg_anchors *a) {
    const vcg_contraction *c = a->contraction;
    uint32_t end = 0, *restrict starts = a->starts, *restrict members = a->members;
    for (size_t label = 0; label < c->classes.count; label++)
        starts[label] = end += c->sizes[label];
    starts[c->classes.count] = end;
    for (size_t i = 0; i < c->outside_count; i++)
        members[--starts[c->classes.labels[i]]] = c->outside[i];
}

static void sum_over_flat(vcg_anchors *a) {
    const vcg_contraction *c = a->contraction;
    size_t count = c->vectors->count;
    uint16_t *restrict sums = memset(a->sums, 0, count * sizeof *sums);
    for (size_t i = 0; i < c->inside_count; i++) {
        const uint8_t *restrict row = a->affinities + c->inside[i] * count;
        for (size_t v = 0; v < count; v++) sums[v] += row[v];
    }
    for (size_t i = 0; i < c->inside_count; i++) {
        size_t place = i;
        for (; place && sums[a->rivals[place - 1]] > sums[c->inside[i]]; place--)
            a->rivals[place] = a->rivals[place - 1];
        a->rivals[place] = c->inside[i];
    }
}

/* A vector's sum over the cover that adds these members. */
static inline uint32_t sum_of(const vcg_anchors *a, uint32_t vector, const uint32_t *members,
                              size_t size) {
    const uint8_t *row = a->affinities + vector * a->contraction->vectors->count;
    uint32_t sum = a->sums[vector];
    for (size_t i = 0; i < size; i++) sum += row[members[i]];
    return sum;
}

static vcg_share share_of(const vcg_anchors *a, uint32_t label) {
    const vcg_contraction *c = a->contraction;
    const uint32_t *members = a->members + a->starts[label];
    uint32_t size = c->sizes[label], least = UINT32_MAX;
    uint32_t rival = c->inside_count ? sum_of(a, a->rivals[0], members, size) : UINT32_MAX;
    vcg_share share = {label, 0, 0};
    for (size_t i = 0; i < size; i++) {
        if (a->sums[members[i]] + size - 1 > rival) continue;
        uint32_t sum = sum_of(a, members[i], members, size);
        share.gained = sum < least ? 1 : share.gained + (sum == least);
        least = sum < least ? sum : least;
    }
    if (least > rival) return (vcg_share){0};
    share.total = share.gained;
    for (size_t i = 0; i < c->inside_count && a->sums[a->rivals[i]] + size <= least; i++) {
        rival = sum_of(a, a->rivals[i], members, size);
        if (rival < least) return (vcg_share){0};
        share.total += rival == least;
    }
    return share;
}

size_t vcg_find_shares(vcg_anchors *a) {
    const vcg_contraction *c = a->contraction;
    size_t found = 0;
    group_by_class(a);
    if (a->affinities) sum_over_flat(a);
    for (uint32_t label = 0; label < c->classes.count; label++) {
        uint32_t size = c->sizes[label];
        vcg_share every = {label, size, (uint32_t)c->inside_count + size};
        a->shares[found] = a->affinities ? share_of(a, label) : every;
        found += a->shares[found].gained > 0;
    }
    return found;
}
