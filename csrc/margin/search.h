/* A depth-first search over the labellings that have a margin, with a node for each such labelling
 * of the points so far. An active-set step there evaluates all n points, in O(n·m).
 *
 * A node has labels for some points, and their widest plane. An open point outside that plane's
 * band keeps its side for free, and any other label takes a few steps of the active-set method. A
 * branch ends only by a proof that it is too narrow, and a leaf counts only by a proof that it is
 * not. So the floats that steer the search cannot change its result. */
#ifndef VCG_MARGIN_SEARCH_H
#define VCG_MARGIN_SEARCH_H

#include "base/hash.h"
#include "margin/active_set.h"

VCG_LANES_BEGIN

typedef struct {
    plane plane;
    size_t open, entered_with; /* how many points are open: now, and when the node was made */
    int64_t cost;
} node;

typedef struct {
    solver solver;
    node *nodes; /* by depth */
    size_t made;
    size_t *open; /* the open points come first */
    const int64_t *gains;
    int64_t best;
    uint64_t count;
} search;

static node *node_at(search *t, size_t depth) {
    if (depth == t->made && open_plane(&t->solver, &t->nodes[depth].plane)) t->made++;
    return depth < t->made ? t->nodes + depth : NULL;
}

static bool open_search(search *t, const vcg_margin_problem *problem, vcg_stop *stop) {
    *t = (search){.nodes = calloc(problem->size + 3, sizeof(node)),
                  .open = calloc(problem->size + 1, sizeof(size_t))};
    if (open_solver(&t->solver, problem, stop) && t->nodes && t->open && node_at(t, 0)) return true;
    t->solver.status = VCG_NO_MEMORY;
    return false;
}

static vcg_status close_search(search *t) {
    for (size_t depth = 0; depth < t->made; depth++)
        vcg_aligned_free(t->nodes[depth].plane.values);
    free(t->nodes);
    free(t->open);
    return close_solver(&t->solver);
}

/* Gives the root these signs, or none. Returns false if they are proved to have no labelling. */
static bool start(search *t, const int8_t *signs, bool any) {
    solver *s = &t->solver;
    node *root = t->nodes;
    root->open = 0;
    for (size_t i = 0; i < s->problem->size; i++)
        if (!(s->signs[i] = signs ? signs[i] : 0)) t->open[root->open++] = i;
    root->entered_with = root->open;
    outcome result = restore_afresh(s, &root->plane, any);
    if (result != BROKE_DOWN) return result == HOLDS;
    clear(s, &root->plane);
    return !root->open || decided_exactly(s);
}

static bool is_labelling(solver *s, const plane *p) {
    return proves_wide(s, p) || decided_exactly(s);
}

static inline size_t take_open(search *t, node *n, size_t place) {
    size_t row = t->open[place];
    t->open[place] = t->open[--n->open];
    t->solver.steps += 2 * n->open + 10;
    return t->open[n->open] = row;
}

static inline size_t nearest_open(const search *t, const node *n) {
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < n->open; i++) {
        double distance = fabs(n->plane.values[t->open[i]]);
        nearest = distance < least ? i : nearest;
        least = distance < least ? distance : least;
    }
    return nearest;
}

/* The farthest point, since a label that fails now need not be tried again below. But where little
 * margin is to spare, a point inside the band may end the branch at once. */
static inline size_t next_to_count(search *t, node *n) {
    const plane *p = &n->plane;
    if (t->solver.problem->refute_below * p->length > 0.6) {
        size_t nearest = nearest_open(t, n);
        if (fabs(p->values[t->open[nearest]]) < 1 - p->tolerance) return take_open(t, n, nearest);
    }
    size_t farthest = 0;
    double most = 0;
    for (size_t i = 0; i < n->open; i++) {
        double distance = fabs(p->values[t->open[i]]);
        farthest = distance > most ? i : farthest;
        most = distance > most ? distance : most;
    }
    return take_open(t, n, farthest);
}

static inline double wanted_sign(const search *t, size_t row) { return t->gains[row] > 0 ? 1 : -1; }

/* The point that the plane serves worst. */
static size_t next_to_fit(search *t, node *n) {
    size_t worst = 0;
    double least = INFINITY;
    for (size_t i = 0; i < n->open; i++) {
        double value = wanted_sign(t, t->open[i]) * n->plane.values[t->open[i]];
        if (value < least) least = value, worst = i;
    }
    return take_open(t, n, worst);
}

static inline bool is_clear(const plane *p, size_t row, double sign) {
    return sign * p->values[row] >= 1 - p->tolerance;
}

/* Whether `row` may have this sign below `from`. If so, `to` is the widest plane with it. */
VCG_SPECIALISED bool branch(solver *s, plane *to, const plane *from, size_t row, double sign,
                            size_t width) {
    s->signs[row] = sign;
    copy_plane(s, to, from, width);
    if (!is_clear(from, row, sign)) return admits(s, to, row, width);
    return admits(s, to, s->problem->size, width);
}

/* Each open point gets one sign in a new node, and on the way back the other in this one. */
VCG_SPECIALISED void descend(search *t, bool fitting, size_t width) {
    solver *s = &t->solver;
    node *n = t->nodes;
    for (bool alive = true; s->steps < 20000 || !should_stop(s);) {
        if (alive && n->open) {
            size_t row = fitting ? next_to_fit(t, n) : next_to_count(t, n);
            double sign = fitting ? wanted_sign(t, row) : n->plane.values[row] > 0 ? -1 : 1;
            node *child = node_at(t, (size_t)(n - t->nodes) + 1);
            if (!child) return;
            if (branch(s, &child->plane, &n->plane, row, sign, width)) {
                child->open = child->entered_with = n->open;
                child->cost = n->cost;
                n = child;
                continue;
            }
        } else {
            if (alive && is_labelling(s, &n->plane)) {
                t->count++;
                t->best = n->cost;
                if (s->problem->visit && s->problem->visit(s->problem, s->signs) < 0)
                    s->status = VCG_STOPPED;
            }
            for (size_t i = n->open; i < n->entered_with; i++) s->signs[t->open[i]] = 0;
            if (n-- == t->nodes || s->status != VCG_OK) return;
        }
        size_t row = t->open[n->open];
        double sign = s->signs[row] = -s->signs[row];
        if (fitting && (n->cost += llabs(t->gains[row])) >= t->best)
            alive = false;
        else
            alive = is_clear(&n->plane, row, sign) || admits(s, &n->plane, row, width);
    }
}

static vcg_status count(const vcg_margin_problem *problem, const int8_t *signs, uint64_t *total,
                        vcg_stop *stop) {
    search t;
    if (open_search(&t, problem, stop) && start(&t, signs, false)) {
        if (problem->width == 4)
            descend(&t, false, 4);
        else
            descend(&t, false, problem->width);
    }
    *total = t.count;
    return close_search(&t);
}

static vcg_status cheapest(const vcg_margin_problem *problem, const int64_t *gains, int64_t cost,
                           vcg_stop *stop) {
    search t;
    if (open_search(&t, problem, stop) && cost > 0 && start(&t, NULL, false)) {
        t.gains = gains;
        t.best = cost;
        descend(&t, true, problem->width);
    }
    return close_search(&t);
}

static vcg_status decide(const vcg_margin_problem *problem, const int8_t *signs, size_t labellings,
                         uint8_t *verdicts, vcg_stop *stop) {
    search t;
    if (open_search(&t, problem, stop))
        for (size_t i = 0; i < labellings && !should_stop(&t.solver); i++)
            verdicts[i] = start(&t, signs + i * problem->size, true) &&
                          is_labelling(&t.solver, &t.nodes->plane);
    return close_search(&t);
}

static vcg_status widest(const vcg_margin_problem *problem, const int8_t *signs, vcg_widest *found,
                         vcg_stop *stop) {
    search t;
    if (open_search(&t, problem, stop)) {
        plane *p = &t.nodes->plane;
        for (size_t i = 0; i < problem->size; i++) t.solver.signs[i] = signs[i];
        restore_afresh(&t.solver, p, false);
        memcpy(found->weights, p->weights, problem->width * sizeof *p->weights);
        memcpy(found->rows, p->rows, p->size * sizeof *p->rows);
        memcpy(found->multipliers, p->multipliers, p->size * sizeof *p->multipliers);
        found->size = p->size;
    }
    return close_search(&t);
}

/* The chance for the first of two planes, by the w that each still allows: they lie in a ball of
 * squared radius 1/γ² − |w|². Any chance is unbiased. The powers gave the least variance on normal
 * points in 3 to 30 dimensions. */
static double chance(const solver *s, const plane *first, const plane *second, size_t open) {
    double margin = s->problem->refute_below, dim = fmin((double)s->problem->dim, (double)open);
    double own = fmax(1 - pow(margin * first->length, 2), 1e-9);
    double other = fmax(1 - pow(margin * second->length, 2), 1e-9);
    return fmin(fmax(1 / (1 + pow(other / own, dim / 4)), 0.15), 0.85);
}

/* Knuth's estimator: one random path, weighted by the inverse of its chance. */
static double walk(search *t, uint64_t *random, double *step_bits) {
    solver *s = &t->solver;
    node *n = t->nodes;
    double bits = 0, steps = 0; /* The steps are in units of the weight so far. */
    while (n->open && !should_stop(s)) {
        size_t row = take_open(t, n, nearest_open(t, n)), width = s->problem->width;
        plane *sides[2] = {&t->nodes[1].plane, &t->nodes[2].plane};
        bool below = branch(s, sides[0], &n->plane, row, -1, width);
        bool above = branch(s, sides[1], &n->plane, row, 1, width);
        steps += (double)s->steps;
        if (below && above) {
            double share = chance(s, sides[1], sides[0], n->open);
            above = (double)(vcg_splitmix((*random)++) >> 11) * 0x1p-53 < share;
            bits -= log2(above ? share : 1 - share);
            steps *= above ? share : 1 - share;
        }
        *step_bits = bits + log2(steps + 1e-300);
        if (!below && !above) return -INFINITY;
        plane chosen = *sides[above];
        *sides[above] = n->plane;
        n->plane = chosen;
        s->signs[row] = above ? 1 : -1;
    }
    return is_labelling(s, &n->plane) ? bits : -INFINITY;
}

static vcg_status sample(const vcg_margin_problem *problem, const int8_t *signs, uint64_t seed,
                         size_t paths, double *bits, double *step_bits, vcg_stop *stop) {
    search t;
    if (open_search(&t, problem, stop) && node_at(&t, 1) && node_at(&t, 2))
        for (size_t i = 0; i < paths && !should_stop(&t.solver); i++) {
            step_bits[i] = 0;
            bits[i] = start(&t, signs, false) ? walk(&t, &seed, step_bits + i) : -INFINITY;
        }
    return close_search(&t);
}

const vcg_margin_kernels VARIANT(vcg_margin) = {widest, decide, count, cheapest, sample};

VCG_LANES_END

#endif
