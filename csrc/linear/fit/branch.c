#include "linear/fit/branch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "linear/fit/certify.h"

/* Longer rows enter an obstruction sooner, and kept ones add no branch and use up no cost. */
#define FREE_SCALE 0.125
/* The search is recursive, and gives up at this depth. */
#define MAX_DEPTH 1000

enum { FREE, KEPT, DROPPED };

typedef struct {
    vcg_dropping *problem;
    vcg_stop *stop;
    /* An obstruction takes `stride` numbers: its size, and then its rows. */
    size_t stride;
    /* For each row, the cost that no obstruction of the current node has claimed. */
    int64_t *unclaimed;
    int64_t *active;
    double *gathered, *point, *scratch;
} search;

typedef struct {
    uint8_t *states;
    int64_t *obstructions;
    size_t size, room, depth;
    /* The cost of the dropped rows, and a lower bound on the cost of any completion. */
    int64_t paid, bound;
} node;

/* Stores an obstruction among the kept rows and those with unclaimed cost, of size 0 if none. */
static vcg_status find_obstruction(search *s, const node *n, int64_t *found) {
    vcg_dropping *p = s->problem;
    size_t count = 0, size = 0, width = p->width;
    for (size_t i = 0; i < p->count; i++) {
        if (n->states[i] == DROPPED || !s->unclaimed[i]) continue;
        double scale = n->states[i] == FREE ? FREE_SCALE : 1;
        for (size_t j = 0; j < width; j++)
            s->gathered[count * width + j] = scale * p->rows[i * width + j];
        s->active[count++] = (int64_t)i;
    }
    found[0] = 0;
    if (!count) return VCG_OK;
    if (p->steps < 0) return VCG_UNDECIDED;
    p->steps -= 300 + (double)(width + 4) * (double)(width / 2 + 4) * (double)(count + 6 * width);
    int64_t *support = found + 1;
    vcg_status status = p->nearest(s->gathered, count, width, s->point, support, &size, s->stop);
    if (status || vcg_surely_positive(p->rows, width, s->active, count, s->point)) return status;
    for (size_t j = 0; j < size; j++) support[j] = s->active[support[j]];
    if (size <= width || !vcg_surely_dependent(p->rows, width, support, s->scratch))
        status = p->decide(p->context, support, &size);
    if (!status && !size) {
        size = count;
        status = p->decide(p->context, s->active, &size);
        if (!status) memcpy(support, s->active, size * sizeof *support);
    }
    found[0] = (int64_t)size;
    return status;
}

/* Makes room for one more obstruction. */
static int64_t *next_slot(const search *s, node *n) {
    if (n->size == n->room) {
        n->room = 2 * n->room + 4;
        int64_t *grown = realloc(n->obstructions, n->room * s->stride * sizeof *grown);
        if (!grown) return NULL;
        n->obstructions = grown;
    }
    return n->obstructions + n->size * s->stride;
}

/* Lets the obstruction in the next slot claim the same cost from each of its free rows. */
static void claim(search *s, node *n, const int64_t *obstruction) {
    const int64_t *rows = obstruction + 1, *end = rows + obstruction[0];
    int64_t share = s->problem->best - n->bound;
    for (const int64_t *row = rows; row < end; row++) {
        if (n->states[*row] == DROPPED) return;
        if (n->states[*row] == FREE && s->unclaimed[*row] < share) share = s->unclaimed[*row];
    }
    if (share <= 0) return;
    for (const int64_t *row = rows; row < end; row++)
        if (n->states[*row] == FREE) s->unclaimed[*row] -= share;
    n->bound += share;
    n->size++;
}

/* Raises the bound by the parent's obstructions that still stand, and then by new ones. */
static vcg_status pack(search *s, node *n, const node *parent) {
    vcg_dropping *p = s->problem;
    memcpy(s->unclaimed, p->costs, p->count * sizeof *s->unclaimed);
    n->bound = n->paid;
    for (size_t k = 0; n->bound < p->best; k++) {
        int64_t *slot = next_slot(s, n);
        if (!slot) return VCG_NO_MEMORY;
        if (k < parent->size) {
            memcpy(slot, parent->obstructions + k * s->stride, s->stride * sizeof *slot);
        } else {
            /* Dropping a row adds its unclaimed cost to the bound. */
            for (size_t i = 0; i < p->count; i++)
                if (n->states[i] == FREE && n->bound + s->unclaimed[i] >= p->best)
                    n->states[i] = KEPT;
            vcg_status status = find_obstruction(s, n, slot);
            if (status || !slot[0]) return status;
        }
        claim(s, n, slot);
    }
    return VCG_OK;
}

/* The rows of the last look for an obstruction held none, so dropping the others is a solution. */
static void record(search *s, const node *n) {
    vcg_dropping *p = s->problem;
    int64_t cost = 0;
    for (size_t i = 0; i < p->count; i++)
        if (n->states[i] == DROPPED || !s->unclaimed[i]) cost += p->costs[i];
    if (cost >= p->best) return;
    p->best = cost;
    for (size_t i = 0; i < p->count; i++) p->stays[i] = n->states[i] != DROPPED && s->unclaimed[i];
}

static const int64_t *narrowest(const search *s, const node *n) {
    const int64_t *best = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t k = 0; k < n->size; k++) {
        const int64_t *obstruction = n->obstructions + k * s->stride;
        size_t branches = 0;
        for (int64_t j = 1; j <= obstruction[0]; j++) branches += n->states[obstruction[j]] == FREE;
        if (branches < fewest) fewest = branches, best = obstruction;
    }
    return best;
}

/* Each level closes the gap by about the mean claim at most, and at least doubles the nodes. */
static bool hopeless(const vcg_dropping *p, const node *root) {
    return (double)(p->best - root->bound) * (double)root->size >
           (double)root->bound * log2(fmax(p->steps, 1));
}

/* Explores the parent with one more row dropped, or with none if `row` is negative. */
static vcg_status explore(search *s, const node *parent, int64_t row) {
    vcg_dropping *p = s->problem;
    if (parent->depth == MAX_DEPTH) return VCG_UNDECIDED;
    node n = {.states = malloc(p->count), .paid = parent->paid, .depth = parent->depth + 1};
    if (!n.states) return VCG_NO_MEMORY;
    memcpy(n.states, parent->states, p->count);
    if (row >= 0) n.states[row] = DROPPED, n.paid += p->costs[row];
    vcg_status status = pack(s, &n, parent);
    if (!status && n.bound < p->best) record(s, &n);
    if (!status && row < 0 && hopeless(p, &n)) status = VCG_UNDECIDED;
    const int64_t *obstruction = narrowest(s, &n);
    for (int64_t j = 1; !status && n.bound < p->best && j <= obstruction[0]; j++) {
        if (n.states[obstruction[j]] != FREE) continue;
        status = explore(s, &n, obstruction[j]);
        n.states[obstruction[j]] = KEPT;
    }
    free(n.states);
    free(n.obstructions);
    return status;
}

vcg_status vcg_drop_cheapest(vcg_dropping *problem, vcg_stop *stop) {
    size_t count = problem->count, width = problem->width, order = width + 1;
    search s = {.problem = problem, .stop = stop, .stride = width + 2};
    s.unclaimed = calloc(2 * count, sizeof *s.unclaimed);
    s.gathered = calloc((count + 1) * width + 3 * order * order, sizeof *s.gathered);
    node all_free = {.states = calloc(count, 1)};
    vcg_status status = VCG_NO_MEMORY;
    if (s.unclaimed && s.gathered && all_free.states) {
        s.active = s.unclaimed + count;
        s.point = s.gathered + count * width;
        s.scratch = s.point + width;
        status = explore(&s, &all_free, -1);
    }
    free(s.unclaimed);
    free(s.gathered);
    free(all_free.states);
    return status;
}
