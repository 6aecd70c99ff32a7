/* Persistence pairing of minima and maxima. A stretch between turning points that is no taller than
 * both its neighbours can be dropped at the cost of its height, which joins the three into one. A
 * stack does all of that in O(size). */
#include <stdlib.h>

#include "orders/line/line.h"

static int64_t span(const int64_t *heights, int64_t a, int64_t b) {
    return heights[a] > heights[b] ? heights[a] - heights[b] : heights[b] - heights[a];
}

vcg_status vcg_line_pair_turns(const int64_t *heights, size_t size, int64_t *pairs) {
    int64_t *stack = malloc(size * sizeof *stack);
    if (!stack) return VCG_NO_MEMORY;
    /* The stretches on the stack shrink toward its top. Those beyond the two ends are endless. */
    int64_t *top = stack, end = (int64_t)size;
    for (int64_t turn = 0; turn <= end; turn++) {
        while (top - stack >= 2 &&
               (turn == end || span(heights, top[-2], top[-1]) <= span(heights, top[-1], turn))) {
            top -= 2;
            *pairs++ = top[0];
            *pairs++ = top[1];
        }
        if (turn < end) *top++ = turn;
    }
    free(stack);
    return VCG_OK;
}
