#include "orders/box_fit/fit.h"

#include <stdlib.h>

bool vcg_box_surround(const vcg_box_fit *fit, vcg_moving_box *box) {
    *box = (vcg_moving_box){
        .depths = calloc(2 * fit->orders.dim, sizeof *box->depths),
        .cuts = calloc(fit->orders.size, sizeof *box->cuts),
    };
    for (size_t row = 0; row < fit->orders.size; row++)
        box->inside[fit->labels[row]] += fit->weights[row];
    return box->depths && box->cuts;
}

void vcg_box_release(vcg_moving_box *box) {
    free(box->depths);
    free(box->cuts);
}

int64_t vcg_box_offer(vcg_box_fit *fit, const vcg_moving_box *box, int64_t ones) {
    int64_t errors = ones - box->inside[1] + box->inside[0];
    if (errors < fit->errors) {
        fit->errors = errors;
        for (size_t row = 0; row < fit->orders.size; row++) fit->inside[row] = !box->cuts[row];
    }
    return errors;
}
