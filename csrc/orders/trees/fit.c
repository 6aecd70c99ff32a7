#include "orders/trees/fit.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    vcg_tree_search *search;
    const int64_t *gains;
    int64_t *gains_below; /* by row: its gain if it is below the cut at hand, and otherwise 0 */
} fitting;

/* The cost of a leaf with each label. */
typedef struct {
    int64_t of[2];
} leaf_costs;

/* A place in a column, with lower bounds on the costs of its two sides. */
typedef struct {
    size_t place;
    int64_t below, above;
} probe;

/* The search for the best cut of one column. */
typedef struct {
    vcg_node node;
    size_t column, depth;
    int64_t *weights; /* by place: the sizes of the gains before it, summed */
    vcg_fitted sides[2], *best;
} column_search;

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

static void add_gain(leaf_costs *costs, int64_t gain) {
    costs->of[0] += most(gain, 0);
    costs->of[1] += most(-gain, 0);
}

static leaf_costs costs_of(const fitting *f, const int32_t *rows, size_t count) {
    leaf_costs costs = {{0, 0}};
    for (size_t i = 0; i < count; i++) add_gain(&costs, f->gains[rows[i]]);
    return costs;
}

static void best_leaf(leaf_costs costs, vcg_fitted *out) {
    bool label = costs.of[1] < costs.of[0];
    out->cost = costs.of[label], out->length = 1, out->tree[0] = vcg_leaf(label);
}

static void best_stump(const fitting *f, vcg_node node, vcg_fitted *out) {
    leaf_costs costs = costs_of(f, node.rows, node.size);
    best_leaf(costs, out);
    for (size_t j = 0; j < f->search->points.dim && out->cost; j++) {
        if (vcg_halted(f->search, 3 * node.size)) return;
        const int32_t *rows = vcg_sorted(node, j);
        int64_t sum = 0;
        for (size_t cut = 1; cut < node.size; cut++) {
            sum += f->gains[rows[cut - 1]];
            int64_t ones_below = costs.of[0] - sum, ones_above = costs.of[1] + sum;
            int64_t cost = least(ones_below, ones_above);
            if (cost >= out->cost || !vcg_is_cut(f->search, node, j, cut)) continue;
            out->cost = cost, out->length = 3, out->tree[0] = vcg_split(node, j, cut);
            out->tree[1] = vcg_leaf(cost == ones_below);
            out->tree[2] = vcg_leaf(cost != ones_below);
        }
    }
}

/* The costs of the best stumps on both sides of a cut, in one pass and without forming them. */
static probe two_stumps(const fitting *f, vcg_node node, size_t column, size_t cut) {
    const int32_t *order = vcg_sorted(node, column);
    for (size_t i = 0; i < node.size; i++)
        f->gains_below[order[i]] = i < cut ? f->gains[order[i]] : 0;
    int64_t low[2] = {0, 0}, high[2] = {0, 0};
    for (size_t j = 0; j < f->search->points.dim && !vcg_halted(f->search, 4 * node.size); j++) {
        const int32_t *rows = vcg_sorted(node, j), *ranks = vcg_ranks(f->search, j);
        int64_t sum = 0, sum_below = 0;
        int32_t previous = -1;
        for (size_t i = 0; i < node.size; i++) {
            int32_t row = rows[i];
            /* Inside a tie, the empty sum stands in. */
            int64_t mask = -(int64_t)(ranks[row] != previous);
            int64_t below = sum_below & mask, above = (sum - sum_below) & mask;
            low[0] = least(low[0], below), high[0] = most(high[0], below);
            low[1] = least(low[1], above), high[1] = most(high[1], above);
            sum += f->gains[row], sum_below += f->gains_below[row], previous = ranks[row];
        }
    }
    leaf_costs below = costs_of(f, order, cut), above = costs_of(f, order + cut, node.size - cut);
    return (probe){cut, least(below.of[0] - high[0], below.of[1] + low[0]),
                   least(above.of[0] - high[1], above.of[1] + low[1])};
}

static void search_column(const fitting *f, vcg_node node, size_t column, size_t depth,
                          vcg_fitted *best);

/* The best tree of depth ≥ 1 if it costs less than `limit`. Otherwise only the cost is set, to a
 * lower bound that is at least `limit`. */
static void solve(const fitting *f, vcg_node node, size_t depth, int64_t limit, vcg_fitted *out) {
    best_stump(f, node, out);
    if (depth < 2) return;
    out->cost = least(out->cost, limit);
    for (size_t j = 0; j < f->search->points.dim && out->cost && !f->search->status; j++)
        search_column(f, node, j, depth, out);
}

static int64_t solve_side(const fitting *f, column_search *c, size_t cut, bool above,
                          int64_t limit) {
    vcg_node side = vcg_side(f->search, c->node, c->column, cut, above);
    solve(f, side, c->depth - 1, limit, &c->sides[above]);
    vcg_node_free(side);
    return c->sides[above].cost;
}

/* Adding points never lowers a side's cost, and taking some away saves at most their weight. */
static probe bounds_at(const column_search *c, probe from, probe to, size_t place) {
    const int64_t *weights = c->weights;
    return (probe){place, most(from.below, to.below - (weights[to.place] - weights[place])),
                   most(to.above, from.above - (weights[place] - weights[from.place]))};
}

static bool is_promising(const fitting *f, const column_search *c, probe from, probe to,
                         size_t place) {
    probe bounds = bounds_at(c, from, to, place);
    return bounds.below + bounds.above < c->best->cost &&
           vcg_is_cut(f->search, c->node, c->column, place);
}

static void keep(const column_search *c, size_t cut) {
    vcg_fitted *best = c->best;
    best->cost = 0, best->length = 1, best->tree[0] = vcg_split(c->node, c->column, cut);
    for (const vcg_fitted *side = c->sides; side < c->sides + 2; side++) {
        memcpy(best->tree + best->length, side->tree, side->length * sizeof *side->tree);
        best->cost += side->cost, best->length += side->length;
    }
}

/* Tries the cuts strictly between two probes, the middle one first. */
static void bisect(const fitting *f, column_search *c, probe from, probe to) {
    if (vcg_halted(f->search, 20 + 3 * (to.place - from.place))) return;
    size_t first = from.place + 1, last = to.place - 1;
    while (first <= last && !is_promising(f, c, from, to, first)) first++;
    if (first > last) return;
    while (!is_promising(f, c, from, to, last)) last--;
    size_t cut = vcg_middle_cut(f->search, c->node, c->column, first, last);
    probe at = c->depth == 2 ? two_stumps(f, c->node, c->column, cut) : bounds_at(c, from, to, cut);
    int64_t limit = c->best->cost;
    if (at.below + at.above < limit) {
        /* Past these limits, a side rules out all the cuts that add to it. */
        at.below = most(at.below, solve_side(f, c, cut, false, limit - to.above));
        at.above = most(at.above, solve_side(f, c, cut, true, limit - from.below));
        if (at.below + at.above < limit && f->search->status == VCG_OK) keep(c, cut);
    }
    bisect(f, c, from, at);
    bisect(f, c, at, to);
}

static void search_column(const fitting *f, vcg_node node, size_t column, size_t depth,
                          vcg_fitted *best) {
    column_search c = {.node = node, .column = column, .depth = depth, .best = best};
    c.weights = vcg_tree_alloc(f->search, (node.size + 1) * sizeof *c.weights);
    vcg_branch *trees = vcg_tree_alloc(f->search, 4 * node.size * sizeof *trees);
    if (!vcg_halted(f->search, 100 + node.size)) {
        c.sides[0].tree = trees, c.sides[1].tree = trees + 2 * node.size;
        c.weights[0] = 0;
        for (size_t i = 0; i < node.size; i++)
            c.weights[i + 1] = c.weights[i] + llabs(f->gains[vcg_sorted(node, column)[i]]);
        bisect(f, &c, (probe){0, 0, 0}, (probe){node.size, 0, 0});
    }
    free(c.weights);
    free(trees);
}

static double impurity(int64_t ones, int64_t zeros) {
    return ones && zeros ? (double)ones * (double)zeros / (double)(ones + zeros) : 0;
}

/* The cut of least impurity, or 0. It only steers a heuristic, so rounding does no harm. */
static size_t purest_cut(const fitting *f, vcg_node node, leaf_costs all, size_t *column) {
    size_t best = 0;
    double lowest = 0;
    for (size_t j = 0; j < f->search->points.dim && !vcg_halted(f->search, 8 * node.size); j++) {
        leaf_costs below = {{0, 0}};
        for (size_t cut = 1; cut < node.size; cut++) {
            add_gain(&below, f->gains[vcg_sorted(node, j)[cut - 1]]);
            if (!vcg_is_cut(f->search, node, j, cut)) continue;
            double mixed = impurity(below.of[0], below.of[1]) +
                           impurity(all.of[0] - below.of[0], all.of[1] - below.of[1]);
            if (!best || mixed < lowest) best = cut, *column = j, lowest = mixed;
        }
    }
    return best;
}

static void grow(const fitting *f, vcg_node node, size_t depth, size_t levels, vcg_fitted *out) {
    if (depth <= levels) {
        solve(f, node, depth, INT64_MAX, out);
        return;
    }
    leaf_costs costs = costs_of(f, node.rows, node.size);
    best_leaf(costs, out);
    size_t column = 0, cut = out->cost ? purest_cut(f, node, costs, &column) : 0;
    if (!cut) return;
    vcg_fitted split = {0, 1, out->tree};
    split.tree[0] = vcg_split(node, column, cut);
    for (int above = 0; above < 2; above++) {
        vcg_node side = vcg_side(f->search, node, column, cut, above);
        vcg_fitted part = {.tree = split.tree + split.length};
        grow(f, side, depth - 1, levels, &part);
        vcg_node_free(side);
        split.cost += part.cost, split.length += part.length;
    }
    if (split.cost < out->cost) *out = split;
    else best_leaf(costs, out);
}

void vcg_grow_tree(vcg_tree_search *s, const int64_t *gains, size_t depth, size_t levels,
                   vcg_fitted *grown) {
    fitting f = {s, gains, vcg_tree_alloc(s, s->points.size * sizeof *gains)};
    if (f.gains_below) grow(&f, vcg_root(s), depth, levels, grown);
    free(f.gains_below);
}

void vcg_improve_tree(vcg_tree_search *s, const int64_t *gains, size_t depth, size_t column,
                      vcg_fitted *best) {
    fitting f = {s, gains, vcg_tree_alloc(s, s->points.size * sizeof *gains)};
    if (f.gains_below) search_column(&f, vcg_root(s), column, depth, best);
    free(f.gains_below);
}
