#include "linear/listing/tableau.h"

#include <stdlib.h>

#include "base/aligned.h"

static void place_rows(vcg_tableau *t, vcg_level *level, bool small) {
    size_t rank = t->vectors.rank;
    level->small = small;
    for (size_t i = 0; i < rank; i++) {
        level->rows[i].value = level->cells + i * t->stride;
        level->rows[i].error = small ? t->zeros : level->cells + (rank + i) * t->stride;
    }
}

/* Makes every sign in a row exact. A doubtful entry becomes a known zero, or the middle of an
 * interval that ends at zero. */
static void settle(vcg_tableau *t, size_t depth, size_t i) {
    vcg_row *row = &t->levels[depth].rows[i];
    for (size_t e = 0; e < t->vectors.size; e++) {
        if (fabs(row->value[e]) > row->error[e] || row->error[e] == 0) continue;
        row->value[e] = vcg_exact_sign(t, depth, i, e) * row->error[e];
        row->error[e] = fabs(row->value[e]);
    }
}

static double read_entry(const vcg_vectors *v, size_t i, size_t e, int64_t *exponent) {
    return vcg_wide_to_double(v->limbs + (e * v->rank + i) * v->width, v->width, exponent);
}

/* Returns whether doubles hold the row exactly. Otherwise it is rounded and scaled below 1. */
static bool read_row(vcg_tableau *t, size_t i) {
    vcg_row *row = &t->levels[0].rows[i];
    int64_t exponent, bits = 0;
    for (size_t e = 0; e < t->vectors.size; e++) {
        int own;
        frexp(read_entry(&t->vectors, i, e, &exponent), &own);
        if (exponent + own > bits) bits = exponent + own;
    }
    bool small = bits <= 53;
    for (size_t e = 0; e < t->vectors.size; e++) {
        double value = read_entry(&t->vectors, i, e, &exponent);
        if (!small && value != 0) {
            value = ldexp(value, exponent - bits < -600 ? -600 : (int)(exponent - bits));
            row->error[e] = fmax(0x1p-50 * fabs(value), VCG_LEAST_ERROR);
        }
        row->value[e] = value;
    }
    if (t->loops->survey(row, t->stride)) settle(t, 0, i);
    return small;
}

vcg_status vcg_tableau_open(vcg_tableau *t, const vcg_vectors *vectors, vcg_stop *stop) {
    size_t rank = vectors->rank;
    *t = (vcg_tableau){.vectors = *vectors, .stop = stop};
    t->loops = VCG_SELECT(vcg_loops, vectors->backend);
    t->stride = (vectors->size + VCG_STRIDE_UNIT - 1) / VCG_STRIDE_UNIT * VCG_STRIDE_UNIT;
    t->levels = calloc(rank - 1, sizeof *t->levels);
    t->zeros = vcg_aligned_doubles(t->stride);
    t->scratch = calloc(vcg_wide_scratch(vectors->width), sizeof *t->scratch);
    if (!t->levels || !t->zeros || !t->scratch) return VCG_NO_MEMORY;
    for (vcg_level *level = t->levels; level < t->levels + rank - 1; level++) {
        level->rows = calloc(rank, sizeof *level->rows);
        level->cells = vcg_aligned_doubles(2 * rank * t->stride);
        level->known = calloc(vectors->size + 1, sizeof *level->known);
        if (!level->rows || !level->cells || !level->known) return VCG_NO_MEMORY;
    }
    place_rows(t, t->levels, false);
    bool small = true;
    for (size_t i = 0; i < rank; i++) {
        if (vcg_stopped(stop)) return VCG_STOPPED;
        small &= read_row(t, i);
    }
    place_rows(t, t->levels, small);
    return t->status;
}

void vcg_tableau_close(vcg_tableau *t) {
    for (size_t depth = 0; t->levels && depth < t->vectors.rank - 1; depth++) {
        vcg_level *level = &t->levels[depth];
        free(level->rows);
        vcg_aligned_free(level->cells);
        free(level->known);
        free(level->columns);
    }
    free(t->levels);
    vcg_aligned_free(t->zeros);
    free(t->scratch);
}

static bool stays_small(const vcg_level *level, size_t rank, size_t pivot_row) {
    bool small = level->small;
    for (size_t i = 0; small && i < rank; i++)
        small = i == pivot_row || level->rows[i].largest * level->rows[pivot_row].largest <= 0x1p49;
    return small;
}

static void copy_row(vcg_row *to, const vcg_row *from, bool negate, bool small, size_t stride) {
    double sign = negate ? -1 : 1;
    for (size_t e = 0; e < stride; e++) to->value[e] = sign * from->value[e];
    if (!small) memcpy(to->error, from->error, stride * sizeof *to->error);
    to->largest = from->largest;
}

void vcg_tableau_pivot(vcg_tableau *t, size_t depth, size_t row, size_t column) {
    const vcg_level *parent = &t->levels[depth];
    vcg_level *child = &t->levels[depth + 1];
    place_rows(t, child, stays_small(parent, t->vectors.rank, row));
    child->row = row;
    child->column = column;
    child->negated = parent->rows[row].value[column] < 0;
    if (child->columns) memset(child->known, 0, t->vectors.size + 1);
    vcg_row *y = &child->rows[row];
    copy_row(y, &parent->rows[row], child->negated, child->small, t->stride);
    for (size_t i = 0; i < t->vectors.rank && t->status == VCG_OK; i++) {
        const vcg_row *x = &parent->rows[i];
        vcg_row *out = &child->rows[i];
        if (i == row) continue;
        if (child->small) {
            /* Column 0 is a unit vector times the last pivot, which is Bareiss's divisor. */
            t->loops->combine_exactly(out, y->value[column], x, x->value[column], y,
                                      parent->rows[0].value[0], t->stride);
        } else if (x->value[column] == 0) {
            copy_row(out, x, false, false, t->stride);
        } else {
            double scale = 1 / (x->largest * y->largest);
            vcg_factor keep = vcg_factor_of(y->value[column], y->error[column], scale);
            vcg_factor take = vcg_factor_of(x->value[column], x->error[column], scale);
            if (t->loops->combine(out, keep, x, take, y, column, t->stride))
                settle(t, depth + 1, i);
        }
    }
}
