/* For each slab between a left and a right face, count the intervals of heights in the slab that
 * touch both. The slab grows rightward, and a Fenwick tree ranks a height among those present. */
#include "orders/box_plane/plane.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t *present; /* a bit for each height */
    uint32_t *sums;    /* the Fenwick tree over its words, from index 1 */
    size_t words, count;
} slab;

static void admit(slab *s, size_t height) {
    if (s->present[height / 64] & vcg_bit(height)) return;
    s->present[height / 64] |= vcg_bit(height);
    s->count++;
    for (size_t i = height / 64 + 1; i <= s->words; i += i & -i) s->sums[i]++;
}

/* From 1, for a height that is present. */
static uint64_t rank_of(const slab *s, size_t height) {
    uint64_t rank = vcg_ones(s->present[height / 64] << (63 - height % 64));
    for (size_t i = height / 64; i; i &= i - 1) rank += s->sums[i];
    return rank;
}

/* An upper end allows the lower ends up to the last point of either face that it has passed. */
static uint64_t touching(const slab *s, const int64_t *left, const int64_t *left_end,
                         const int64_t *right, const int64_t *right_end) {
    uint64_t count = 0, passed[2] = {0, 0}, lower_ends = 0, previous = 0;
    while (left < left_end || right < right_end) {
        bool side = left == left_end || (right < right_end && *right < *left);
        uint64_t rank = passed[side] = rank_of(s, (size_t)(side ? *right : *left));
        left += !side;
        right += side;
        count += lower_ends * (rank - previous);
        lower_ends = passed[!side];
        previous = rank;
    }
    return count + lower_ends * (s->count + 1 - previous);
}

vcg_status vcg_boxes_in_plane(const int64_t *ranks, const int64_t *starts, size_t groups,
                              size_t heights, size_t part, size_t parts, vcg_tally *count,
                              vcg_stop *stop) {
    size_t words = heights / 64 + 1, bytes = (words + 1) * (sizeof(uint64_t) + sizeof(uint32_t));
    uint64_t *memory = malloc(bytes);
    if (!memory) return VCG_NO_MEMORY;
    for (size_t left = part; left < groups && !vcg_stopped(stop); left += parts) {
        slab s = {memset(memory, 0, bytes), (uint32_t *)(memory + words), words, 0};
        for (size_t right = left; right < groups && !vcg_stopped(stop); right++) {
            const int64_t *first = ranks + starts[right], *end = ranks + starts[right + 1];
            for (const int64_t *rank = first; rank < end; rank++) admit(&s, (size_t)*rank);
            vcg_tally_add(count,
                          touching(&s, ranks + starts[left], ranks + starts[left + 1], first, end));
        }
    }
    free(memory);
    return vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
