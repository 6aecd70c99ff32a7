/* Branch and bound over the boxes between an inner and an outer one. Ones outside the outer box and
 * zeros inside the inner box are sure errors. Some best box has a one on each face, so only such
 * faces are kept. A branch decides whether one face cuts away the zero that is dearest to cut. At
 * worst it visits all O(n^(2m)) boxes. */
#include <stdlib.h>

#include "orders/box_fit/fit.h"

/* An earlier range of one face. With an `alternative`, that inner depth is still to be tried. */
typedef struct {
    size_t direction, outer, inner, alternative;
} change;

/* The cheapest way to cut a zero away: the layer from `first` to `end` costs so many ones. */
typedef struct {
    int64_t cost;
    uint32_t direction, first, end;
} escape;

typedef struct {
    vcg_box_fit *fit;
    vcg_moving_box outer, inner;
    int64_t ones, dearest; /* the weight of all ones, and a bound on the candidates' costs */
    size_t changes, room, candidates;
    change *trail;
    escape *escapes;    /* by row; `end` is 0 unless it is among the candidates */
    uint32_t *rows;     /* the candidates */
    int64_t *with_cost; /* their weights, as a histogram of their costs */
} search;

static const size_t NO_ALTERNATIVE = SIZE_MAX;

static void set_range(search *s, size_t direction, size_t outer, size_t inner) {
    vcg_box_move(s->fit, &s->outer, direction, outer);
    vcg_box_move(s->fit, &s->inner, direction, inner);
}

static void narrow(search *s, size_t d, size_t outer, size_t inner, size_t alternative) {
    if (outer == s->outer.depths[d] && inner == s->inner.depths[d]) return;
    s->trail[s->changes++] = (change){d, s->outer.depths[d], s->inner.depths[d], alternative};
    set_range(s, d, outer, inner);
}

/* How many more errors would make a box no better than the best. */
static int64_t slack(const search *s) {
    int64_t sure = s->ones - s->outer.inside[1] + s->inner.inside[0];
    return sure < s->fit->errors ? s->fit->errors - sure : 0;
}

static void note_escapes(search *s, size_t direction, size_t first, size_t end, int64_t cost) {
    for (size_t i = first; i < end; i++) {
        size_t row = vcg_row_at(&s->fit->orders, direction, i);
        escape *known = &s->escapes[row];
        if (s->fit->labels[row] | s->outer.cuts[row]) continue;
        if (!known->end) s->rows[s->candidates++] = (uint32_t)row;
        if (!known->end || cost < known->cost)
            *known = (escape){cost, (uint32_t)direction, (uint32_t)first, (uint32_t)end};
    }
}

/* Narrows a face to the layers with a one that it can afford to reach. False if there is none. */
static bool scan(search *s, size_t d) {
    const vcg_orders *orders = &s->fit->orders;
    int64_t limit = slack(s), cost = 0;
    size_t start = s->outer.depths[d], deepest = s->inner.depths[d];
    size_t outer = SIZE_MAX, inner = 0, first = start, end = start;
    for (; first <= deepest && first < orders->size && cost < limit; first = end) {
        int64_t ones = 0;
        do {
            size_t row = vcg_row_at(orders, d, end++);
            ones += (s->fit->labels[row] & !s->outer.cuts[row]) * s->fit->weights[row];
        } while (!vcg_can_cut(orders, d, end));
        if (!ones) continue;
        if (cost) note_escapes(s, d, inner, first, cost);
        else outer = first;
        inner = first;
        cost += ones;
    }
    if (cost > s->dearest) s->dearest = cost;
    s->fit->steps -= 5.0 * (double)(end - start);
    if (!cost) return false;
    narrow(s, d, outer, inner, NO_ALTERNATIVE);
    return true;
}

/* Whichever ones are given up, the zeros that cost more than that stay inside. Returns the dearest
 * escape, with `end` 0 if there is none or if that bound rules the node out. */
static escape dearest(search *s) {
    int64_t limit = slack(s), staying = 0;
    /* Heavy costs share bins. A bin stands for its least cost, which only weakens the bound. */
    int shift = 0;
    while (s->dearest >> shift > (int64_t)s->fit->orders.size) shift++;
    escape found = {0};
    for (size_t i = 0; i < s->candidates; i++) {
        escape each = s->escapes[s->rows[i]];
        if (s->outer.cuts[s->rows[i]]) continue;
        s->with_cost[each.cost >> shift] += s->fit->weights[s->rows[i]];
        staying += s->fit->weights[s->rows[i]];
        if (each.cost > found.cost) found = each;
    }
    bool promising = false;
    for (int64_t bin = 0; bin <= found.cost >> shift; bin++) {
        staying -= s->with_cost[bin];
        s->with_cost[bin] = 0;
        promising |= (bin << shift) + staying < limit;
    }
    s->fit->steps -= 20 + 3.0 * (double)(s->candidates + (size_t)(found.cost >> shift));
    return promising ? found : (escape){0};
}

/* Takes the first branch of the current node, or returns false if it holds no better box. */
static bool branch(search *s) {
    while (s->candidates) s->escapes[s->rows[--s->candidates]].end = 0;
    s->dearest = 0;
    for (size_t d = 0; d < 2 * s->fit->orders.dim; d++)
        if (!scan(s, d)) return false;
    vcg_box_offer(s->fit, &s->outer, s->ones);
    escape cut = dearest(s);
    if (!cut.end) return false;
    narrow(s, cut.direction, cut.end, s->inner.depths[cut.direction], cut.first);
    return true;
}

static bool backtrack(search *s) {
    while (s->changes) {
        change *last = &s->trail[s->changes - 1];
        if (last->alternative != NO_ALTERNATIVE) {
            set_range(s, last->direction, last->outer, last->alternative);
            last->alternative = NO_ALTERNATIVE;
            return true;
        }
        set_range(s, last->direction, last->outer, last->inner);
        s->changes--;
    }
    return false;
}

static vcg_status run(search *s, vcg_stop *stop) {
    size_t directions = 2 * s->fit->orders.dim;
    s->ones = s->outer.inside[1];
    for (size_t d = 0; d < directions && !vcg_stopped(stop); d++)
        vcg_box_move(s->fit, &s->inner, d, s->fit->orders.size);
    do {
        if (vcg_stopped(stop)) return VCG_STOPPED;
        if (s->fit->steps < 0) return VCG_UNDECIDED;
        if (s->changes + directions >= s->room) {
            s->room = 2 * (s->changes + directions);
            change *longer = realloc(s->trail, s->room * sizeof *longer);
            if (!longer) return VCG_NO_MEMORY;
            s->trail = longer;
        }
    } while (branch(s) || backtrack(s));
    return VCG_OK;
}

vcg_status vcg_box_search(vcg_box_fit *fit, vcg_stop *stop) {
    size_t size = fit->orders.size;
    search s = {
        .fit = fit,
        .escapes = calloc(size, sizeof *s.escapes),
        .rows = malloc(size * sizeof *s.rows),
        .with_cost = calloc(size + 1, sizeof *s.with_cost),
    };
    bool ready = vcg_box_surround(fit, &s.outer) && vcg_box_surround(fit, &s.inner);
    vcg_status status = VCG_NO_MEMORY;
    if (ready && s.escapes && s.rows && s.with_cost) status = run(&s, stop);
    vcg_box_release(&s.outer);
    vcg_box_release(&s.inner);
    free(s.trail);
    free(s.escapes);
    free(s.rows);
    free(s.with_cost);
    return status;
}
