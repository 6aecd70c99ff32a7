/* Iterated local search: give each column in turn its best interval, until none helps; then disturb
 * the box at random and descend again, from the last box that was no worse. A column takes O(n)
 * steps. */
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "orders/box_fit/fit.h"
#include "orders/point_sets.h"

typedef struct {
    vcg_box_fit *fit;
    vcg_moving_box box;
    int64_t ones;
    uint64_t draws;
} search;

static size_t draw(search *s, size_t bound) { return vcg_splitmix(s->draws++) % bound; }

static void set_column(search *s, size_t column, size_t first, size_t end) {
    vcg_box_move(s->fit, &s->box, 2 * column, first);
    vcg_box_move(s->fit, &s->box, 2 * column + 1, s->fit->orders.size - end);
}

/* Kadane's scan over the points that the other columns let in. Ties go to the wider interval. */
static void fit_column(search *s, size_t column) {
    const vcg_orders *orders = &s->fit->orders;
    set_column(s, column, 0, orders->size);
    int64_t gain = 0, best = INT64_MIN;
    size_t first = 0, best_first = 0, best_end = 0;
    for (size_t end = 1; end <= orders->size; end++) {
        size_t row = vcg_row_at(orders, 2 * column, end - 1);
        gain += !s->box.cuts[row] * (2 * s->fit->labels[row] - 1) * s->fit->weights[row];
        if (!vcg_can_cut(orders, 2 * column, end)) continue;
        if (gain >= best) best = gain, best_first = first, best_end = end;
        if (gain < 0) gain = 0, first = end;
    }
    s->fit->steps -= 2.0 * (double)orders->size;
    set_column(s, column, best_first, best_end);
}

static int64_t descend(search *s, vcg_stop *stop) {
    size_t dim = s->fit->orders.dim, column = draw(s, dim);
    int64_t errors = INT64_MAX;
    for (size_t idle = 0; idle < dim && !vcg_stopped(stop); idle++, column = (column + 1) % dim) {
        fit_column(s, column);
        int64_t now = vcg_box_offer(s->fit, &s->box, s->ones);
        if (now < errors) errors = now, idle = 0;
        if (s->fit->steps < 0) break;
    }
    return errors;
}

/* Frees a few of the columns that cut, and puts one face anywhere. */
static void kick(search *s) {
    const vcg_orders *orders = &s->fit->orders;
    size_t odds = 2 + draw(s, 4);
    for (size_t column = 0; column < orders->dim; column++)
        if (!draw(s, odds)) set_column(s, column, 0, orders->size);
    size_t direction = draw(s, 2 * orders->dim), depth = 1 + draw(s, orders->size);
    while (!vcg_can_cut(orders, direction, depth)) depth++;
    vcg_box_move(s->fit, &s->box, direction, depth);
}

vcg_status vcg_box_descend(vcg_box_fit *fit, size_t kicks, vcg_stop *stop) {
    size_t directions = 2 * fit->orders.dim;
    int64_t home_errors = INT64_MAX;
    search s = {.fit = fit};
    size_t *home = calloc(directions, sizeof *home);
    bool ready = vcg_box_surround(fit, &s.box) && home;
    s.ones = s.box.inside[1];
    while (ready && kicks-- && fit->errors && fit->steps >= 0 && !vcg_stopped(stop)) {
        int64_t errors = descend(&s, stop);
        /* Now and then a worse box is taken, to leave a valley. */
        if (errors <= home_errors || !draw(&s, 16)) {
            home_errors = errors;
            memcpy(home, s.box.depths, directions * sizeof *home);
        }
        for (size_t d = 0; d < directions; d++) vcg_box_move(fit, &s.box, d, home[d]);
        kick(&s);
    }
    vcg_box_release(&s.box);
    free(home);
    return !ready ? VCG_NO_MEMORY : vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
