#include "linear/fit/walk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/dot.h"

/* Going back to the best weights, with a fresh basis, also sheds the rounding errors. */
#define MOVES_PER_COLUMN 24
/* A scan along a line gives up after this many crossings without a gain. */
#define PATIENCE 24
/* A row with a smaller slope counts as parallel to the line. */
#define FLAT 1e-9

typedef struct {
    double distance;
    size_t row;
} crossing;

typedef struct {
    const double *rows;
    const int64_t *costs;
    size_t count, width;
    /* Edge j keeps every tight row but tight[j] tight. `count` stands for no row. */
    double *edges, *point, *slacks, *slopes;
    size_t *tight;
    crossing *heap;
    uint64_t random;
} walker;

typedef struct {
    size_t row;
    double step;
    int64_t change;
} move;

static size_t draw(walker *w, size_t below) {
    w->random = w->random * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(w->random >> 33) % below;
}

static void sift(crossing *heap, size_t size, size_t place) {
    crossing moved = heap[place];
    for (size_t child; (child = 2 * place + 1) < size; place = child) {
        child += child + 1 < size && heap[child + 1].distance < heap[child].distance;
        if (!(heap[child].distance < moved.distance)) break;
        heap[place] = heap[child];
    }
    heap[place] = moved;
}

/* Improves `best` by the crossings in one sense along the line; `change` is what setting out
 * costs. */
static void scan(walker *w, double sense, int64_t change, move *best) {
    size_t size = 0, since_gain = 0, ties = 1;
    for (size_t i = 0; i < w->count; i++) {
        double distance = -sense * w->slacks[i] / w->slopes[i];
        w->heap[size] = (crossing){distance, i};
        size += (distance > 0) & (fabs(w->slopes[i]) > FLAT);
    }
    for (size_t place = size / 2; place--;) sift(w->heap, size, place);
    while (size && since_gain++ < PATIENCE + w->count / 64) {
        crossing next = w->heap[0];
        w->heap[0] = w->heap[--size];
        sift(w->heap, size, 0);
        bool mended = w->slacks[next.row] < 0;
        if (mended) change -= w->costs[next.row];
        if (change < best->change) ties = since_gain = 0;
        if (change <= best->change && !draw(w, ++ties))
            *best = (move){next.row, sense * next.distance, change};
        if (!mended) change += w->costs[next.row];
    }
}

static void pivot(walker *w, size_t column, move chosen) {
    double *edge = w->edges + column * w->width;
    const double *row = w->rows + chosen.row * w->width;
    vcg_add_multiple(w->point, chosen.step, edge, w->width);
    vcg_add_multiple(w->slacks, chosen.step, w->slopes, w->count);
    for (size_t j = 0; j < w->width; j++) edge[j] /= w->slopes[chosen.row];
    w->tight[column] = chosen.row;
    for (size_t j = 0; j < w->width; j++) {
        double *other = w->edges + j * w->width;
        if (j != column) vcg_add_multiple(other, -vcg_dot(row, other, w->width), edge, w->width);
        if (w->tight[j] < w->count) w->slacks[w->tight[j]] = 0;
    }
}

/* Returns the change in cost. */
static int64_t advance(walker *w, size_t column) {
    for (size_t i = 0; i < w->count; i++)
        w->slopes[i] = vcg_dot(w->rows + i * w->width, w->edges + column * w->width, w->width);
    size_t left = w->tight[column];
    move best = {w->count, 0, INT64_MAX};
    scan(w, 1, 0, &best);
    scan(w, -1, left < w->count ? w->costs[left] : 0, &best);
    if (best.row == w->count) return 0;
    pivot(w, column, best);
    return best.change;
}

static int64_t cost_of(const walker *w, const double *weights) {
    int64_t cost = 0;
    for (size_t i = 0; i < w->count; i++)
        if (!(vcg_dot(w->rows + i * w->width, weights, w->width) > 0)) cost += w->costs[i];
    return cost;
}

/* Returns the cost of the rows that are below their new levels. */
static int64_t restart(walker *w, const double *weights) {
    double length = sqrt(vcg_dot(weights, weights, w->width));
    memset(w->edges, 0, w->width * w->width * sizeof *w->edges);
    for (size_t j = 0; j < w->width; j++) {
        w->point[j] = length > 0 ? weights[j] / length : 0;
        w->edges[j * w->width + j] = 1;
        w->tight[j] = w->count;
    }
    int64_t cost = 0;
    for (size_t i = 0; i < w->count; i++) {
        double level = 1e-5 * (1 + (double)draw(w, 1 << 30) / (1 << 30));
        w->slacks[i] = vcg_dot(w->rows + i * w->width, w->point, w->width) - level;
        if (w->slacks[i] < 0) cost += w->costs[i];
    }
    return cost;
}

vcg_status vcg_walk(const double *rows, const int64_t *costs, size_t count, size_t width,
                    size_t moves, double *weights, vcg_stop *stop) {
    walker w = {.rows = rows, .costs = costs, .count = count, .width = width};
    w.edges = calloc(width * (width + 1) + 2 * count, sizeof *w.edges);
    w.tight = calloc(width, sizeof *w.tight);
    w.heap = calloc(count, sizeof *w.heap);
    bool allocated = w.edges && w.tight && w.heap;
    if (allocated) {
        w.point = w.edges + width * width;
        w.slacks = w.point + width;
        w.slopes = w.slacks + count;
        int64_t least = cost_of(&w, weights), cost = 0;
        for (size_t made = 0; made < moves && least && !vcg_stopped(stop); made++) {
            size_t age = made % (MOVES_PER_COLUMN * width);
            if (!age) cost = restart(&w, weights);
            cost += advance(&w, age < width ? age : draw(&w, width));
            if (cost > least) continue;
            int64_t checked = cost_of(&w, w.point);
            if (checked > least) continue;
            least = checked;
            memcpy(weights, w.point, width * sizeof *weights);
        }
    }
    free(w.edges);
    free(w.tight);
    free(w.heap);
    return !allocated ? VCG_NO_MEMORY : vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
