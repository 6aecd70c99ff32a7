#include "linear/count/paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "linear/count/parallels.h"

enum { FORMS = 2 };

typedef struct {
    vcg_parallels parallels;
    uint64_t *rows;
    size_t stride;
    int32_t *members;
    int32_t *lengths; /* the words in use in each row; the last of them is nonzero */
    double *ratios, *odds;
    int size;
} path;

/* Drops the rows parallel to an earlier one. */
static vcg_status merge(path *p, int depth) {
    vcg_status status =
        vcg_parallels_find(&p->parallels, depth, p->rows, p->stride, p->members, p->size);
    if (status) return status;
    int kept = 0;
    for (int j = 0; j < p->size; j++) {
        if (p->parallels.first[j] != j) continue;
        if (kept != j)
            memcpy(p->rows + kept * p->stride, p->rows + j * p->stride,
                   (size_t)p->lengths[j] * sizeof(uint64_t));
        p->members[kept] = p->members[j];
        p->lengths[kept++] = p->lengths[j];
    }
    p->size = kept;
    return VCG_OK;
}

/* The bound of each child, over that of all before it. Returns the rank of the node.
 *
 * The table f(i, c) would overflow, so one row of it is held as the ratios f(i, c − 1) / f(i, c),
 * which lie in [0, 1]. Only those that can still reach the top rank are updated. */
static int weigh_children(path *p) {
    double *restrict ratios = p->ratios, *restrict next = p->ratios + p->stride;
    int rank = 1;
    ratios[1] = next[1] = 0;
    for (int i = 1; i < p->size; i++) {
        if (p->lengths[i] - FORMS > rank) ratios[++rank] = 1;
        p->odds[i] = ratios[rank];
        int lowest = rank - (p->size - i) > 2 ? rank - (p->size - i) : 2;
        for (int c = lowest; c <= rank; c++)
            next[c] = ratios[c] * (1 + ratios[c - 1]) / (1 + ratios[c]);
        memcpy(ratios + lowest, next + lowest, (size_t)(rank + 1 - lowest) * sizeof *next);
    }
    return rank;
}

/* Passes over the children from the last, and adds log₂ of 1 / the chance of the choice. */
static int choose_child(const path *p, double uniform, double *bits) {
    double reached = 1;
    int i = p->size - 1;
    for (; i; i--) {
        double passed = reached / (1 + p->odds[i]);
        if (passed <= uniform) break;
        reached = passed;
    }
    *bits -= log2(i ? reached * p->odds[i] / (1 + p->odds[i]) : reached);
    return i;
}

/* Keeps the rows before the i-th and projects them along it. Eliminating its last coordinate keeps
 * every prefix within the first few coordinates. */
static void project(path *p, int i) {
    const uint64_t *pivot = p->rows + i * p->stride;
    int lead = p->lengths[i] - 1;
    vcg_modulus modulus = p->parallels.modulus;
    for (int j = 0; j < i; j++) {
        uint64_t *row = p->rows + j * p->stride;
        int length = p->lengths[j] - 1;
        if (length < lead) continue;
        uint64_t scale = pivot[lead], entry = row[lead];
        for (int c = 0; c < lead; c++)
            row[c] = vcg_residue_cross(scale, row[c], entry, pivot[c], modulus);
        for (int c = lead; c < length; c++)
            row[c] = vcg_residue_product(scale, row[c + 1], modulus);
        while (length > FORMS && !row[length - 1]) length--;
        p->lengths[j] = length;
    }
    p->size = i;
}

static vcg_status descend(path *p, const double *uniforms, double *bits, vcg_stop *stop) {
    *bits = 1;
    for (int depth = 0; p->size > 1; depth++) {
        vcg_status status = vcg_stopped(stop) ? VCG_STOPPED : merge(p, depth);
        /* A form that vanishes cuts this branch off the tree. */
        if (status == VCG_UNDECIDED) *bits = -INFINITY;
        if (status) return status == VCG_UNDECIDED ? VCG_OK : status;
        if (weigh_children(p) == p->size) {
            *bits += p->size - 1;
            break;
        }
        int chosen = choose_child(p, 1 - uniforms[depth], bits);
        project(p, chosen);
    }
    return VCG_OK;
}

static void start(path *p, const vcg_residues *vectors) {
    p->size = vectors->size;
    memcpy(p->rows, vectors->rows, (size_t)p->size * p->stride * sizeof(uint64_t));
    for (int j = 0; j < p->size; j++) {
        p->members[j] = j;
        p->lengths[j] = (int32_t)p->stride;
        while (p->lengths[j] > FORMS && !p->rows[j * p->stride + p->lengths[j] - 1])
            p->lengths[j]--;
    }
}

vcg_status vcg_sample_paths(const vcg_residues *vectors, const double *uniforms, int paths,
                            double *bits, vcg_stop *stop) {
    size_t size = (size_t)vectors->size, stride = (size_t)vectors->rank + FORMS;
    path p = {.rows = malloc(size * stride * sizeof(uint64_t)),
              .stride = stride,
              .ratios = malloc(2 * stride * sizeof(double)),
              .members = malloc(size * sizeof(int32_t)),
              .lengths = malloc(size * sizeof(int32_t)),
              .odds = malloc(size * sizeof(double))};
    vcg_status status = VCG_OK;
    if (!vcg_parallels_init(&p.parallels, vectors, stop) || !p.rows || !p.members || !p.lengths ||
        !p.odds || !p.ratios)
        status = VCG_NO_MEMORY;
    for (int k = 0; k < paths && !status; k++) {
        start(&p, vectors);
        status = descend(&p, uniforms + (size_t)k * vectors->rank, bits + k, stop);
    }
    vcg_parallels_free(&p.parallels);
    free(p.rows);
    free(p.members);
    free(p.lengths);
    free(p.odds);
    free(p.ratios);
    return status;
}
