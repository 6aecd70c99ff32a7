#include "linear/listing/walk.h"

#include <stdlib.h>

/* The rows that are not yet pivot rows stay in echelon form, with the leading columns that they
 * start with, because a pivot takes the last row that it can. So columns up to b span what is left
 * exactly when b is at or past the last of these, and the walk enters no branch without a basis. */
typedef struct {
    vcg_tableau tableau;
    vcg_sweep sweep;
    const vcg_paths *paths;
    vcg_sweep_visitor visit;
    void *context;
    size_t *leading;
    bool *used;
} walker;

/* The last unused row, from `row` down, that is nonzero in a column. Row 0 if there is none. */
static size_t last_row(const walker *w, const vcg_row *rows, size_t row, size_t column) {
    while (row && (w->used[row] || rows[row].value[column] == 0)) row--;
    return row;
}

/* Whether an earlier column lies in the span of the pivot columns. */
static bool breaks_circuit(const walker *w, const vcg_level *level, size_t last) {
    for (size_t e = 1; e < level->column; e++)
        if (level->rows[0].value[e] == 0 && !last_row(w, level->rows, last, e)) return true;
    return false;
}

static void descend(walker *w, size_t depth, size_t limit, bool at_from, bool at_to) {
    vcg_tableau *t = &w->tableau;
    size_t last = t->vectors.rank - 1;
    while (w->used[last]) last--;
    if (depth == t->vectors.rank - 2) {
        vcg_sweep_aim(&w->sweep, last, w->leading[last], limit);
        vcg_status status = w->visit(&w->sweep, w->context);
        if (t->status == VCG_OK) t->status = status;
        return;
    }
    bool deeper = depth + 1 < w->paths->length;
    size_t from = at_from ? (size_t)w->paths->from[depth] : 0;
    size_t to = at_to ? (size_t)w->paths->to[depth] + deeper : limit;
    for (size_t b = from > w->leading[last] ? from : w->leading[last]; b < to && b < limit; b++) {
        if (t->status == VCG_OK && vcg_stopped(t->stop)) t->status = VCG_STOPPED;
        if (t->status != VCG_OK) return;
        size_t row = last_row(w, t->levels[depth].rows, last, b);
        if (!row) continue;
        vcg_tableau_pivot(t, depth, row, b);
        vcg_spend(t->stop, 25 + b * (10 + t->vectors.rank) / 4);
        w->used[row] = true;
        if (t->status == VCG_OK && !breaks_circuit(w, &t->levels[depth + 1], last))
            descend(w, depth + 1, b, at_from && deeper && b == from,
                    at_to && deeper && b + 1 == to);
        w->used[row] = false;
    }
}

static vcg_status start(walker *w, const vcg_vectors *vectors, vcg_stop *stop) {
    vcg_status status = vcg_tableau_open(&w->tableau, vectors, stop);
    if (status == VCG_OK) status = vcg_sweep_open(&w->sweep, &w->tableau);
    if (status != VCG_OK) return status;
    w->leading = calloc(vectors->rank, sizeof *w->leading);
    w->used = calloc(vectors->rank, sizeof *w->used);
    if (!w->leading || !w->used) return VCG_NO_MEMORY;
    for (size_t i = 0; i < vectors->rank; i++)
        while (w->tableau.levels[0].rows[i].value[w->leading[i]] == 0) w->leading[i]++;
    descend(w, 0, vectors->size, w->paths->length, w->paths->length);
    return w->tableau.status;
}

vcg_status vcg_walk_bases(const vcg_vectors *vectors, const vcg_paths *paths,
                          vcg_sweep_visitor visit, void *context, vcg_stop *stop) {
    walker w = {.paths = paths, .visit = visit, .context = context};
    vcg_status status = start(&w, vectors, stop);
    vcg_sweep_close(&w.sweep);
    vcg_tableau_close(&w.tableau);
    free(w.leading);
    free(w.used);
    return status;
}
