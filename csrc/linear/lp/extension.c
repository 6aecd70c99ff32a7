#include "linear/lp/extension.h"

#include <stdlib.h>

#include "linear/lp/simplex.h"

/* The constraints are the rows that cut the chamber when they came; they imply all the others.
 * Each level of the search has its separator's signs, and the number of constraints it had when
 * it branched. */
typedef struct {
    vcg_simplex simplex;
    size_t size, *constraints, *counts;
    int8_t *signs;
} search;

static bool follow_prefix(search *s, const int8_t *prefix, size_t fixed) {
    /* The separator (1, ε, ε², …) is positive on every vector. */
    memset(s->signs, 1, s->size);
    for (size_t row = 0; row < fixed; row++) {
        s->constraints[row] = row;
        if (s->signs[row] == prefix[row]) continue;
        s->signs[row] = prefix[row];
        if (!vcg_simplex_cuts(&s->simplex, row, s->constraints, row, s->signs)) return false;
        vcg_simplex_signs(&s->simplex, row + 1, s->size, s->signs);
    }
    return true;
}

static uint64_t walk(search *s, size_t fixed) {
    uint64_t chambers = 1;
    size_t level = 0, row = fixed, count = fixed;
    while ((row < s->size || level) && !vcg_stopped(s->simplex.stop)) {
        if (row == s->size) {
            count = s->counts[--level];
            row = s->constraints[count - 1] + 1;
            continue;
        }
        int8_t *signs = s->signs + level * s->size, *child = signs + s->size;
        signs[row] = (int8_t)-signs[row];
        if (vcg_simplex_cuts(&s->simplex, row, s->constraints, count, signs)) {
            chambers++;
            memcpy(child, signs, s->size);
            vcg_simplex_signs(&s->simplex, row + 1, s->size, child);
            s->constraints[count++] = row;
            s->counts[level++] = count;
        }
        signs[row] = (int8_t)-signs[row];
        row++;
    }
    return chambers;
}

vcg_status vcg_count_extensions(const vcg_limb *vectors, size_t size, size_t rank, size_t bits,
                                const int8_t *prefix, size_t fixed, uint64_t *count,
                                vcg_stop *stop) {
    search s = {.size = size};
    vcg_status status = vcg_simplex_init(&s.simplex, vectors, rank, bits, stop);
    s.constraints = calloc(size, sizeof *s.constraints);
    s.counts = calloc(size, sizeof *s.counts);
    s.signs = calloc(size + 1, size);
    if (!s.constraints || !s.counts || !s.signs) status = VCG_NO_MEMORY;
    if (status == VCG_OK) *count = follow_prefix(&s, prefix, fixed) ? walk(&s, fixed) : 0;
    vcg_simplex_free(&s.simplex);
    free(s.constraints);
    free(s.counts);
    free(s.signs);
    return vcg_stopped(stop) ? VCG_STOPPED : status;
}
