/* The box whose errors weigh least. A box is the depth of its cut in each direction. */
#ifndef VCG_BOX_FIT_H
#define VCG_BOX_FIT_H

#include "base/control.h"
#include "orders/orders.h"

/* Both searches improve `errors` and `inside`, the best box so far, also when they are stopped.
 * They start from nothing worse than the empty box, and end when they have used their `steps`. */
typedef struct {
    vcg_orders orders;
    const uint8_t *labels;
    const int64_t *weights; /* positive, with a sum below 2^62 */
    uint8_t *inside;
    int64_t errors; /* their weight */
    double steps;
} vcg_box_fit;

/* A local search from `kicks` starting points. It proves nothing. */
vcg_status vcg_box_descend(vcg_box_fit *fit, size_t kicks, vcg_stop *stop);

/* Branch and bound. VCG_OK proves the result the best; VCG_UNDECIDED means that steps ran out. */
vcg_status vcg_box_search(vcg_box_fit *fit, vcg_stop *stop);

/* A box whose faces move. It starts around all points. */
typedef struct {
    size_t *depths;
    uint32_t *cuts;    /* for each point, how many faces cut it away */
    int64_t inside[2]; /* the weight inside, by label */
} vcg_moving_box;

static inline void vcg_box_move(vcg_box_fit *fit, vcg_moving_box *box, size_t direction,
                                size_t depth) {
    size_t from = box->depths[direction];
    int64_t changed = 0, ones = 0;
    bool inward = depth > from;
    size_t first = inward ? from : depth, last = inward ? depth : from;
    for (size_t i = first; i < last; i++) {
        size_t row = vcg_row_at(&fit->orders, direction, i);
        int64_t crosses = inward ? !box->cuts[row]++ : !--box->cuts[row];
        int64_t weight = fit->weights[row] & -crosses;
        changed += weight;
        ones += weight * fit->labels[row];
    }
    box->inside[0] += inward ? ones - changed : changed - ones;
    box->inside[1] += inward ? -ones : ones;
    box->depths[direction] = depth;
    fit->steps -= (double)(4 + last - first);
}

/* Returns false without memory. The box must be freed either way. */
bool vcg_box_surround(const vcg_box_fit *fit, vcg_moving_box *box);
void vcg_box_release(vcg_moving_box *box);

/* Keeps the box if it is the best so far, and returns its errors. `ones` weighs all labels 1. */
int64_t vcg_box_offer(vcg_box_fit *fit, const vcg_moving_box *box, int64_t ones);

#endif
