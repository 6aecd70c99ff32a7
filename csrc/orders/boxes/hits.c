/* Hit-or-miss Monte Carlo for boxes, at O(members·dim) steps a trial unless values tie.
 *
 * A nonempty set is known by its bounding box. In each of the first `coarse` columns that is an
 * interval of values. In the others it is spanned by the set's extreme points, with ties broken as
 * in the orders. A trial draws intervals and points uniformly, and hits if they are those of the
 * set that they enclose. So each set has exactly one hit. */
#include <stdlib.h>

#include "base/hash.h"
#include "orders/boxes/boxes.h"

typedef struct {
    const vcg_orders *orders;
    const int32_t *places, *values; /* size × dim: each point's place in an order, and its rank */
    const int32_t *value_starts;    /* dim × (size + 1): where each rank begins in its order */
    int32_t *low, *high;            /* the box, as ranks */
    int32_t *first, *last;          /* the places of the extreme members */
    int32_t *shuffled;
    uint64_t random;
} trial;

static size_t below(trial *t, size_t limit) {
    uint64_t drawn;
    vcg_multiply(vcg_splitmix(t->random++), limit, &drawn);
    return (size_t)drawn;
}

static bool inside(const trial *t, size_t point, size_t columns) {
    const int32_t *values = t->values + point * t->orders->dim;
    for (size_t c = 0; c < columns; c++)
        if (values[c] < t->low[c] || values[c] > t->high[c]) return false;
    return true;
}

static bool any_inside(const trial *t, size_t column, int32_t from, int32_t to) {
    const int32_t *rows = t->orders->rows + column * t->orders->size;
    for (int32_t place = from; place < to; place++)
        if (inside(t, (size_t)rows[place], t->orders->dim)) return true;
    return false;
}

static bool hits(trial *t, size_t coarse, size_t members) {
    size_t size = t->orders->size, dim = t->orders->dim;
    for (size_t c = 0; c < coarse; c++) {
        /* Two different gaps, of those before, between and after the values. */
        size_t top = (size_t)t->orders->rows[c * size + size - 1];
        size_t count = (size_t)t->values[top * dim + c] + 1;
        int32_t a = (int32_t)below(t, count + 1), b = (int32_t)below(t, count);
        t->low[c] = b < a ? b : a;
        t->high[c] = b < a ? a - 1 : b;
    }
    for (size_t c = coarse; c < dim; c++) t->first[c] = INT32_MAX, t->last[c] = -1;
    for (size_t k = 0; k < members; k++) {
        size_t other = k + below(t, size - k);
        int32_t point = t->shuffled[other];
        t->shuffled[other] = t->shuffled[k];
        t->shuffled[k] = point;
        bool extreme = false;
        for (size_t c = coarse; c < dim; c++) {
            int32_t place = t->places[(size_t)point * dim + c];
            extreme |= (place < t->first[c]) | (place > t->last[c]);
            t->first[c] = place < t->first[c] ? place : t->first[c];
            t->last[c] = place > t->last[c] ? place : t->last[c];
        }
        if (!extreme || !inside(t, (size_t)point, coarse)) return false;
    }
    for (size_t k = 0; k < members; k++) {
        const int32_t *places = t->places + (size_t)t->shuffled[k] * dim;
        size_t c = coarse;
        while (c < dim && places[c] != t->first[c] && places[c] != t->last[c]) c++;
        if (c == dim) return false;
    }
    for (size_t c = coarse; c < dim; c++) {
        const int32_t *rows = t->orders->rows + c * size;
        t->low[c] = t->values[(size_t)rows[t->first[c]] * dim + c];
        t->high[c] = t->values[(size_t)rows[t->last[c]] * dim + c];
    }
    for (size_t c = 0; c < dim; c++) {
        const int32_t *low = t->value_starts + c * (size + 1) + t->low[c];
        const int32_t *high = t->value_starts + c * (size + 1) + t->high[c];
        if (c < coarse ? !any_inside(t, c, low[0], low[1]) || !any_inside(t, c, high[0], high[1])
                       : any_inside(t, c, low[0], t->first[c]) ||
                             any_inside(t, c, t->last[c] + 1, high[1]))
            return false;
    }
    return true;
}

vcg_status vcg_boxes_hits(const vcg_orders *orders, size_t coarse, const int64_t *trials,
                          size_t most_members, uint64_t seed, uint64_t *found, vcg_stop *stop) {
    size_t size = orders->size, dim = orders->dim, cells = size * dim;
    int32_t *places = malloc((3 * cells + 5 * dim + size) * sizeof *places);
    if (!places) return VCG_NO_MEMORY;
    int32_t *values = places + cells, *starts = values + cells, *rest = starts + cells + dim;
    trial t = {orders,     places,         values,         starts,         rest,
               rest + dim, rest + 2 * dim, rest + 3 * dim, rest + 4 * dim, seed};
    for (size_t c = 0; c < dim; c++, starts += size + 1) {
        int32_t value = -1;
        for (size_t i = 0; i < size; i++) {
            size_t cell = (size_t)orders->rows[c * size + i] * dim + c;
            if (orders->starts[c * size + i]) starts[++value] = (int32_t)i;
            places[cell] = (int32_t)i;
            values[cell] = value;
        }
        starts[value + 1] = (int32_t)size;
    }
    for (size_t i = 0; i < size; i++) t.shuffled[i] = (int32_t)i;
    for (size_t members = 0; members <= most_members; members++)
        for (int64_t k = 0; k < trials[members] && !vcg_stopped(stop); k++)
            *found += hits(&t, coarse, members);
    free(places);
    return vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
