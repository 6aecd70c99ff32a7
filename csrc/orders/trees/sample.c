#include "orders/trees/sample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "orders/trees/decide.h"

typedef struct {
    vcg_tree_search *search;
    const double *bounds;
    uint8_t *labels, *seen;
    double *weights;
    uint64_t counter;
} sampler;

/* A node's choices, each with whole tickets, so that its chance is known exactly. */
typedef struct {
    uint64_t *tickets; /* running sums by column and place; the very first is for the leaves */
    double bits;       /* log₂ of the trees that all the tickets stand for */
} choices;

static uint64_t random_word(sampler *p) { return vcg_splitmix(p->counter++); }

/* Uniform below a total from 2^60 to 2^62. */
static uint64_t random_ticket(sampler *p, uint64_t total) {
    uint64_t ticket;
    do ticket = random_word(p) >> 2;
    while (ticket >= total);
    return ticket;
}

/* Multiplies the weight of each place by a bound on the stumps of one side of it. */
static void times_stumps(sampler *p, vcg_node node, size_t column, bool above, double *weights) {
    const vcg_ranked *points = &p->search->points;
    memset(p->seen, 0, points->dim * points->size);
    size_t values = 0;
    for (size_t taken = 1; taken < node.size; taken++) {
        size_t place = above ? node.size - taken : taken;
        int32_t row = vcg_sorted(node, column)[above ? place : place - 1];
        for (size_t j = 0; j < points->dim; j++) {
            uint8_t *seen = p->seen + j * points->size + vcg_ranks(p->search, j)[row];
            values += !*seen;
            *seen = 1;
        }
        uint64_t stumps = 2 + 2 * (values - points->dim);
        weights[place] *= (double)(taken < 63 && stumps >> taken ? UINT64_C(1) << taken : stumps);
    }
}

/* Weighs each place by a bound on the trees that begin there, in the unit 2^(what is returned). */
static double weigh_cuts(sampler *p, vcg_node node, size_t depth) {
    vcg_tree_search *s = p->search;
    size_t dim = s->points.dim, size = node.size;
    const double *bounds = depth > 2 ? p->bounds + (depth - 1) * (s->points.size + 1) : NULL;
    double unit = 0;
    for (size_t j = 0; bounds && j < dim; j++)
        for (size_t cut = 1; cut < size; cut++)
            if (vcg_is_cut(s, node, j, cut)) unit = fmax(unit, bounds[cut] + bounds[size - cut]);
    for (size_t j = 0; j < dim; j++) {
        if (vcg_halted(s, size * (depth == 1 ? 4 : depth == 2 ? 4 * dim : 25))) break;
        double *weights = p->weights + j * size;
        weights[0] = 0;
        for (size_t cut = 1; cut < size; cut++) {
            double trees = depth == 1 ? 2 : 1;
            if (bounds) trees = exp2(fmax(bounds[cut] + bounds[size - cut] - unit, -100));
            weights[cut] = vcg_is_cut(s, node, j, cut) ? trees : 0;
        }
        for (int above = 0; depth == 2 && above < 2; above++)
            times_stumps(p, node, j, above, weights);
    }
    p->weights[0] = exp2(fmax(1 - unit, -100));
    return unit;
}

/* Tickets are rounded up, so every choice has one, and none stands for more than its share. */
static choices weigh(sampler *p, vcg_node node, size_t depth) {
    size_t cells = p->search->points.dim * node.size;
    choices c = {vcg_tree_alloc(p->search, cells * sizeof *c.tickets), 0};
    double unit = weigh_cuts(p, node, depth), total = 0;
    if (vcg_halted(p->search, 100 + 3 * cells)) return c;
    for (size_t i = 0; i < cells; i++) total += p->weights[i];
    double factor = ldexp(1.5, 60 - ilogb(total));
    uint64_t sum = 0;
    for (size_t i = 0; i < cells; i++) {
        int64_t whole = (int64_t)(p->weights[i] * factor);
        c.tickets[i] = sum += (uint64_t)whole + (p->weights[i] > 0);
    }
    c.bits = log2((double)sum / factor) + unit;
    return c;
}

static void label_rows(sampler *p, const int32_t *rows, size_t count, bool label) {
    for (size_t i = 0; i < count; i++) p->labels[rows[i]] = label;
}

static bool is_canonical(sampler *p, vcg_node node, size_t column, size_t cut, size_t depth) {
    vcg_tree_search *s = p->search;
    if (vcg_tree_exists(s, node, p->labels, 0)) return false;
    size_t next = cut + 1;
    while (next < node.size && !vcg_is_cut(s, node, column, next)) next++;
    if (depth > 1 && next < node.size) {
        vcg_node side = vcg_side(s, node, column, next, false);
        bool later_works = vcg_tree_exists(s, side, p->labels, depth - 1);
        vcg_node_free(side);
        if (later_works) return false;
    }
    for (size_t j = 0; j < column; j++)
        if (vcg_working_cut(s, node, p->labels, j, depth)) return false;
    return true;
}

/* Where labellings are fewer than trees, any one is drawn, and counts if a tree gives it. */
static double draw_labels(sampler *p, vcg_node node, size_t depth) {
    for (size_t i = 0; i < node.size; i++) p->labels[node.rows[i]] = random_word(p) & 1;
    return vcg_tree_exists(p->search, node, p->labels, depth) ? (double)node.size : -INFINITY;
}

/* Labels the node's rows by a random tree, and returns log₂ of the estimate. */
static double draw(sampler *p, vcg_node node, size_t depth, choices c) {
    vcg_tree_search *s = p->search;
    if (vcg_halted(s, 200)) return -INFINITY;
    if ((double)node.size <= c.bits) return draw_labels(p, node, depth);
    size_t chosen = 0, last = s->points.dim * node.size - 1;
    uint64_t total = c.tickets[last], ticket = random_ticket(p, total);
    while (chosen < last) {
        size_t middle = (chosen + last) / 2;
        if (c.tickets[middle] > ticket) last = middle;
        else chosen = middle + 1;
    }
    uint64_t held = c.tickets[chosen] - (chosen ? c.tickets[chosen - 1] : 0);
    double bits = log2((double)total / (double)held);
    size_t column = chosen / node.size, cut = chosen % node.size;
    if (!chosen || depth == 1) {
        bool label = random_word(p) & 1;
        label_rows(p, vcg_sorted(node, column), cut, !label);
        label_rows(p, vcg_sorted(node, column) + cut, node.size - cut, label);
        bits += 1;
    }
    for (int above = 0; chosen && depth > 1 && above < 2 && bits > -INFINITY; above++) {
        vcg_node side = vcg_side(s, node, column, cut, above);
        if (!side.size) return -INFINITY;
        choices further = weigh(p, side, depth - 1);
        bits += draw(p, side, depth - 1, further);
        free(further.tickets);
        vcg_node_free(side);
    }
    if (!chosen || bits == -INFINITY) return bits;
    return is_canonical(p, node, column, cut, depth) ? bits : -INFINITY;
}

double vcg_sample_trees(vcg_tree_search *s, size_t depth, const double *bounds,
                        const uint64_t *seeds, size_t samples, double *bits) {
    size_t cells = s->points.dim * s->points.size;
    sampler p = {s, bounds, vcg_tree_alloc(s, s->points.size), vcg_tree_alloc(s, cells),
                 vcg_tree_alloc(s, cells * sizeof *p.weights), 0};
    choices root = s->status == VCG_OK ? weigh(&p, vcg_root(s), depth) : (choices){0};
    for (size_t i = 0; i < samples && s->status == VCG_OK; i++) {
        p.counter = seeds[i];
        bits[i] = draw(&p, vcg_root(s), depth, root);
    }
    free(root.tickets);
    free(p.weights);
    free(p.labels);
    free(p.seen);
    return root.bits;
}
