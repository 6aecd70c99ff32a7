/* The memory of one run of the margin kernels, and sums over vectors whose width divides by 4. */
#ifndef VCG_MARGIN_SOLVER_H
#define VCG_MARGIN_SOLVER_H

#include "base/aligned.h"
#include "base/compiler.h"
#include "base/lanes.h"
#include "margin/margin.h"

VCG_LANES_BEGIN

enum { BLOCK = 8 };

/* The widest plane for the labels so far. w = Σ multiplier·sign·x over the support. */
typedef struct {
    double *weights, bias, length;
    /* The support. Its i-th barycentric coordinate at x is gradient_i·x + offset_i. */
    size_t size;
    int64_t *rows;
    double *multipliers, *offsets, *gradients;
    /* w·x + b at every point, and the most by which a labelled one may fall short of 1. */
    double *values, shortfall, tolerance;
} plane;

typedef struct {
    const vcg_margin_problem *problem;
    size_t padded, room; /* the size in whole blocks; the largest support, and one more */
    double *blocks;      /* the points, BLOCK at a time, by column */
    double *signs, *shortfalls, *rest, *sum, *shares, *spare;
    vcg_stop *stop;
    uint64_t steps; /* not yet reported to `stop` */
    vcg_status status;
} solver;

VCG_SPECIALISED double dot(const double *a, const double *b, size_t width) {
    lanes sums[4 / LANES];
    double each[4];
    for (int k = 0; k < 4 / LANES; k++) {
        sums[k] = lanes_mul(lanes_load(a + LANES * k), lanes_load(b + LANES * k));
        lanes odd = lanes_all(0);
        size_t j = 4 + LANES * (size_t)k;
        for (; j + 4 < width; j += 8) {
            odd = lanes_add(odd, lanes_mul(lanes_load(a + j), lanes_load(b + j)));
            sums[k] = lanes_add(sums[k], lanes_mul(lanes_load(a + j + 4), lanes_load(b + j + 4)));
        }
        if (j < width) odd = lanes_add(odd, lanes_mul(lanes_load(a + j), lanes_load(b + j)));
        lanes_store(each + LANES * k, width > 4 ? lanes_add(sums[k], odd) : sums[k]);
    }
    return (each[0] + each[2]) + (each[1] + each[3]);
}

VCG_SPECIALISED void add_multiple(double *to, double factor, const double *vector, size_t width) {
    for (size_t j = 0; j < width; j += LANES) {
        lanes term = lanes_mul(lanes_all(factor), lanes_load(vector + j));
        lanes_store(to + j, lanes_add(lanes_load(to + j), term));
    }
}

static inline const double *point(const solver *s, int64_t row) {
    return s->problem->points + (size_t)row * s->problem->width;
}

static size_t in_blocks(size_t count) { return (count + BLOCK - 1) / BLOCK * BLOCK; }

static bool open_solver(solver *s, const vcg_margin_problem *problem, vcg_stop *stop) {
    size_t size = problem->size, width = problem->width, padded = in_blocks(size);
    size_t room = in_blocks((size < problem->dim + 1 ? size : problem->dim + 1) + 1);
    *s = (solver){.problem = problem, .padded = padded, .room = room, .stop = stop};
    s->blocks = vcg_aligned_doubles(padded * (width + 2) + 2 * (room + width));
    if (!s->blocks) return false;
    s->signs = s->blocks + padded * width;
    s->shortfalls = s->signs + padded;
    s->shares = s->shortfalls + padded;
    s->spare = s->shares + room;
    s->rest = s->spare + room;
    s->sum = s->rest + width;
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < width; j++)
            s->blocks[i / BLOCK * BLOCK * width + j * BLOCK + i % BLOCK] = point(s, (int64_t)i)[j];
    s->steps = 1000 + 2 * size * width;
    return true;
}

static bool should_stop(solver *s) {
    vcg_spend(s->stop, s->steps);
    s->steps = 0;
    if (s->status == VCG_OK && vcg_stopped(s->stop)) s->status = VCG_STOPPED;
    return s->status != VCG_OK;
}

static vcg_status close_solver(solver *s) {
    should_stop(s);
    vcg_aligned_free(s->blocks);
    return s->status;
}

/* The plane w = 0, b = 0, which has no support and meets no constraint. */
static void clear(const solver *s, plane *p) {
    memset(p->weights, 0, s->problem->width * sizeof *p->weights);
    memset(p->values, 0, s->padded * sizeof *p->values);
    p->size = 0;
    p->bias = p->length = p->tolerance = 0;
    p->shortfall = 1;
}

/* Its one allocation starts at `values`. */
static bool open_plane(solver *s, plane *p) {
    size_t width = s->problem->width, room = s->room;
    if (!(p->values = vcg_aligned_doubles(s->padded + (room + 1) * width + 3 * room))) {
        s->status = VCG_NO_MEMORY;
        return false;
    }
    p->multipliers = p->values + s->padded;
    p->offsets = p->multipliers + room;
    p->rows = (int64_t *)(p->offsets + room);
    p->weights = p->offsets + 2 * room;
    p->gradients = p->weights + width;
    clear(s, p);
    return true;
}

/* All but the values, which the next pricing sets. */
VCG_SPECIALISED void copy_plane(const solver *s, plane *to, const plane *from, size_t width) {
    size_t length = width == 4 ? 3 * BLOCK + 6 * 4 : 3 * s->room + (from->size + 1) * width;
    memcpy(to->multipliers, from->multipliers, length * sizeof(double));
    to->size = from->size;
    to->bias = from->bias;
}

/* A row that could not join the support still shows why, to the caller of `widest`. */
static inline void keep_for_proposal(plane *p, size_t row, double multiplier) {
    p->rows[p->size] = (int64_t)row;
    p->multipliers[p->size++] = multiplier;
}

static bool decided_exactly(solver *s) {
    if (should_stop(s)) return false;
    int verdict = s->problem->decide(s->problem, s->signs);
    if (verdict < 0) s->status = VCG_STOPPED;
    return verdict > 0;
}

VCG_LANES_END

#endif
