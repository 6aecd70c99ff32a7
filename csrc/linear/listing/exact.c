/* The columns of a tableau in wide integers, each computed from the level above on demand. */
#include <stdlib.h>

#include "linear/listing/tableau.h"

static const vcg_limb *exact_column(vcg_tableau *t, size_t depth, size_t e);

static bool pivot_column(vcg_tableau *t, size_t depth, size_t e, vcg_limb *out) {
    size_t size = t->vectors.size, rank = t->vectors.rank, width = t->vectors.width;
    vcg_level *level = &t->levels[depth];
    const vcg_limb *own = exact_column(t, depth - 1, e);
    const vcg_limb *pivots = exact_column(t, depth - 1, level->column);
    if (!own || !pivots) return false;
    if (!level->known[size]) {
        /* Column 0 starts with the last pivot. Its sign here makes the new pivot positive. */
        const vcg_limb *unit = exact_column(t, depth - 1, 0);
        if (!unit) return false;
        memcpy(out, unit, width * sizeof *out);
        if (level->negated) vcg_wide_negate(out, width);
        vcg_limb *inverse = level->columns + size * rank * width;
        level->divisor = vcg_wide_divisor(out, width, inverse, t->scratch);
        level->known[size] = true;
    }
    size_t at = level->row * width;
    vcg_spend(t->stop, rank * (width + 1) * (width + 2));
    vcg_wide_eliminate(out, pivots + at, own, own + at, pivots, rank, &level->divisor, t->scratch);
    memcpy(out + at, own + at, width * sizeof *out);
    if (level->negated) vcg_wide_negate(out + at, width);
    return true;
}

/* Returns NULL if the tableau has failed or been stopped. */
static const vcg_limb *exact_column(vcg_tableau *t, size_t depth, size_t e) {
    size_t rank = t->vectors.rank, width = t->vectors.width;
    vcg_level *level = &t->levels[depth];
    if (t->status == VCG_OK && vcg_stopped(t->stop)) t->status = VCG_STOPPED;
    if (t->status != VCG_OK) return NULL;
    if (depth == 0) return t->vectors.limbs + e * rank * width;
    if (!level->columns) level->columns = malloc((t->vectors.size * rank + 2) * width * 8);
    if (!level->columns) {
        t->status = VCG_NO_MEMORY;
        return NULL;
    }
    vcg_limb *out = level->columns + e * rank * width;
    if (level->known[e]) return out;
    if (level->small)
        for (size_t i = 0; i < rank; i++)
            vcg_wide_set(out + i * width, (int64_t)level->rows[i].value[e], width);
    else if (!pivot_column(t, depth, e, out))
        return NULL;
    level->known[e] = true;
    return out;
}

int vcg_exact_sign(vcg_tableau *t, size_t depth, size_t row, size_t column) {
    const vcg_limb *entries = exact_column(t, depth, column);
    return entries ? vcg_wide_sign(entries + row * t->vectors.width, t->vectors.width) : 0;
}

int vcg_exact_cross(vcg_tableau *t, size_t depth, size_t x, size_t y, size_t a, size_t b) {
    size_t width = t->vectors.width, length = t->vectors.rank * width;
    const vcg_limb *input = t->vectors.limbs;
    /* A repeated point ties with its copy in every sweep. */
    if (!memcmp(input + a * length, input + b * length, length * sizeof *input)) return 0;
    const vcg_limb *first = exact_column(t, depth, a), *second = exact_column(t, depth, b);
    if (!first || !second) return 0;
    vcg_spend(t->stop, 20 + width * (width + 2));
    return vcg_wide_cross_sign(first + x * width, second + y * width, second + x * width,
                               first + y * width, width, t->scratch);
}
