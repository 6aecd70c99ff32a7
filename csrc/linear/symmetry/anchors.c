#include "linear/symmetry/anchors.h"

#include <stdlib.h>
#include <string.h>

enum { LARGE_CLASS = 32 };

static inline uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

bool vcg_anchors_init(vcg_anchors *a, const vcg_contraction *contraction,
                      const uint8_t *affinities) {
    size_t count = contraction->vectors->count;
    *a = (vcg_anchors){
        .contraction = contraction,
        .affinities = affinities,
        .sums = calloc(count, sizeof(uint16_t)),
        .rivals = calloc(count, sizeof(uint32_t)),
        .members = calloc(count, sizeof(uint32_t)),
        .starts = calloc(count, sizeof(uint32_t)),
        .order = calloc(count, sizeof(uint32_t)),
        .scores = calloc(count, sizeof(uint32_t)),
        .shares = calloc(count, sizeof(vcg_share)),
    };
    return a->sums && a->rivals && a->members && a->starts && a->order && a->scores &&
           a->shares;
}

void vcg_anchors_free(vcg_anchors *a) {
    free(a->sums);
    free(a->rivals);
    free(a->members);
    free(a->starts);
    free(a->order);
    free(a->scores);
    free(a->shares);
}

/* Classes of one size come together, so that the loops over their members are predicted. */
static void group_by_class(vcg_anchors *a) {
    const vcg_contraction *c = a->contraction;
    const uint32_t *restrict sizes = c->sizes, *restrict labels = c->classes.labels;
    const uint32_t *restrict outside = c->outside, count = (uint32_t)c->classes.count;
    uint32_t *restrict starts = a->starts, *restrict members = a->members;
    uint32_t *restrict order = a->order, places[LARGE_CLASS + 2] = {0}, end = 0;
    for (uint32_t label = 0; label < count; label++)
        places[smaller(sizes[label], LARGE_CLASS) + 1]++;
    for (int size = 1; size <= LARGE_CLASS; size++) places[size] += places[size - 1];
    for (uint32_t label = 0; label < count; label++) {
        order[places[smaller(sizes[label], LARGE_CLASS)]++] = label;
        starts[label] = end += sizes[label];
    }
    for (size_t i = 0; i < c->outside_count; i++) members[--starts[labels[i]]] = outside[i];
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

/* Lists the classes whose least sum does not pass that of two likely rivals. For now, each share
 * has the number of members with that sum as `gained`, and the sum as `total`. */
static size_t screen(vcg_anchors *a) {
    sum_over_flat(a);
    const vcg_contraction *c = a->contraction;
    const size_t count = c->vectors->count;
    const uint16_t *sums = a->sums;
    const uint32_t first = a->rivals[0], second = a->rivals[c->inside_count > 1];
    const uint8_t *affinities = a->affinities, *with_first = affinities + first * count;
    const uint8_t *with_second = affinities + second * count;
    uint32_t *restrict scores = a->scores;
    vcg_share *restrict next = a->shares;
    for (const uint32_t *label = a->order; label < a->order + c->classes.count; label++) {
        const uint32_t *members = a->members + a->starts[*label], size = c->sizes[*label];
        uint32_t rival = sums[first], other = sums[second], least = UINT32_MAX, ties = 0;
        for (uint32_t i = 0; i < size; i++) {
            /* Each pair once, which touches only half of the table. */
            const uint8_t *row = affinities + members[i] * count;
            uint32_t sum = sums[members[i]];
            rival += with_first[members[i]];
            other += with_second[members[i]];
            for (uint32_t j = 0; j < i; j++) sum += row[members[j]], scores[j] += row[members[j]];
            scores[i] = sum;
        }
        for (uint32_t i = 0; i < size; i++) {
            uint32_t sum = scores[i];
            ties = (ties & -(uint32_t)(sum >= least)) + (sum <= least);
            least = smaller(sum, least);
        }
        *next = (vcg_share){*label, ties, least};
        next += least <= smaller(rival, other);
    }
    return (size_t)(next - a->shares);
}

static size_t compare_with_rivals(vcg_anchors *a, size_t screened) {
    const vcg_contraction *c = a->contraction;
    vcg_share *next = a->shares;
    for (const vcg_share *share = next; share < a->shares + screened; share++) {
        const uint32_t *members = a->members + a->starts[share->label];
        uint32_t size = c->sizes[share->label], least = share->total, ties = 0, beaten = 0;
        for (size_t k = 0; k < c->inside_count && a->sums[a->rivals[k]] < least; k++) {
            const uint8_t *row = a->affinities + a->rivals[k] * c->vectors->count;
            uint32_t sum = a->sums[a->rivals[k]];
            for (uint32_t i = 0; i < size; i++) sum += row[members[i]];
            beaten |= sum < least;
            ties += sum == least;
        }
        *next = (vcg_share){share->label, share->gained, share->gained + ties};
        next += !beaten;
    }
    return (size_t)(next - a->shares);
}

size_t vcg_find_shares(vcg_anchors *a) {
    const vcg_contraction *c = a->contraction;
    group_by_class(a);
    if (a->affinities && c->inside_count) return compare_with_rivals(a, screen(a));
    for (uint32_t label = 0; label < c->classes.count; label++) {
        uint32_t size = c->sizes[label];
        a->shares[label] = (vcg_share){label, size, (uint32_t)c->inside_count + size};
    }
    return c->classes.count;
}
