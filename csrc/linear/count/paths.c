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
    const double *guesses;
    size_t guess_stride;
    double *weights;
    int size;
} path;

/* Drop the rows parallel to an earlier one. */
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

/* Weigh each child by the guess for its size and rank, in units of the last child's. Returns the
 * rank of the node. */
static int weigh_children(path *p) {
    int rank = 1;
    for (int i = 0; i < p->size; i++) {
        if (p->lengths[i] - FORMS > rank) rank = p->lengths[i] - FORMS;
        p->weights[i] = p->guesses[(size_t)(rank - 1) * p->guess_stride + i];
    }
    double last = p->weights[p->size - 1];
    for (int i = 0; i < p->size; i++) p->weights[i] = exp2(p->weights[i] - last);
    return rank;
}

/* Keep the rows before the i-th and project them along it. Eliminating its last coordinate keeps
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
        if (status) return status;
        /* The rank modulo the prime proves independence; otherwise it only guides the choice. */
        if (weigh_children(p) == p->size) {
            *bits += p->size - 1;
            break;
        }
        double total = 0;
        for (int i = 0; i < p->size; i++) total += p->weights[i];
        int chosen = p->size - 1;
        for (double rest = uniforms[depth] * total; chosen && rest >= p->weights[chosen];
             chosen--) {
            if (p->weights[chosen - 1] == 0) break;
            rest -= p->weights[chosen];
        }
        *bits += log2(total / p->weights[chosen]);
        vcg_checker_pivot(p->parallels.checker, depth, p->members[chosen]);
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

vcg_status vcg_sample_paths(const vcg_residues *vectors, const double *guesses,
                            const double *uniforms, int paths, double *bits, vcg_stop *stop) {
    size_t size = (size_t)vectors->size, stride = (size_t)vectors->rank + FORMS;
    path p = {.rows = malloc(size * stride * sizeof(uint64_t)),
              .stride = stride,
              .guesses = guesses,
              .guess_stride = size,
              .members = malloc(size * sizeof(int32_t)),
              .lengths = malloc(size * sizeof(int32_t)),
              .weights = malloc(size * sizeof(double))};
    vcg_status status = VCG_OK;
    if (!vcg_parallels_init(&p.parallels, vectors, true, stop) || !p.rows || !p.members ||
        !p.lengths || !p.weights)
        status = VCG_NO_MEMORY;
    for (int k = 0; k < paths && !status; k++) {
        start(&p, vectors);
        status = descend(&p, uniforms + (size_t)k * vectors->rank, bits + k, stop);
    }
    vcg_parallels_free(&p.parallels);
    free(p.rows);
    free(p.members);
    free(p.lengths);
    free(p.weights);
    return status;
}
