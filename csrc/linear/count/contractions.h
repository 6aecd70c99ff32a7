/* The path from the root to a node of deletion and contraction, one residue at a time. A step down
 * takes O(size·width) operations, and the path O(size·width²) memory. */
#ifndef VCG_COUNT_CONTRACTIONS_H
#define VCG_COUNT_CONTRACTIONS_H

#include <stdlib.h>
#include <string.h>

#include "linear/count/parallels.h"

typedef struct {
    uint64_t *rows;   /* size × (width − depth) */
    int32_t *members; /* the row that each came from */
    int32_t *weights; /* how many of the root's vectors it stands for */
} contraction;

typedef struct {
    vcg_parallels parallels;
    int width;
    contraction *nodes; /* by depth */
    uint64_t *rows;
    int32_t *numbers;
    vcg_stop *stop;
} contractions;

/* Keeps the last `width` coordinates, which are generic. They only propose coincidences: the check
 * primes see all coordinates. Call contractions_free even if this fails. */
static inline bool contractions_init(contractions *path, const vcg_residues *vectors, int width,
                                     vcg_stop *stop) {
    size_t size = (size_t)vectors->size, kept = (size_t)width, rank = (size_t)vectors->rank;
    *path = (contractions){.width = width,
                           .nodes = malloc(kept * sizeof(contraction)),
                           .rows = malloc(kept * (kept + 1) / 2 * size * sizeof(uint64_t)),
                           .numbers = malloc(2 * kept * size * sizeof(int32_t)),
                           .stop = stop};
    if (!vcg_parallels_init(&path->parallels, vectors, stop) || !path->nodes || !path->rows ||
        !path->numbers)
        return false;
    uint64_t *rows = path->rows;
    for (size_t depth = 0; depth < kept; rows += (kept - depth++) * size) {
        int32_t *numbers = path->numbers + 2 * depth * size;
        path->nodes[depth] = (contraction){rows, numbers, numbers + size};
    }
    for (size_t j = 0; j < size; j++) {
        memcpy(path->rows + j * kept, vectors->rows + (j + 1) * rank - kept, kept * sizeof *rows);
        path->nodes->members[j] = (int32_t)j;
        path->nodes->weights[j] = 1;
    }
    return true;
}

static inline void contractions_free(contractions *path) {
    vcg_parallels_free(&path->parallels);
    free(path->nodes);
    free(path->rows);
    free(path->numbers);
}

/* Keeps the first vector of each parallel class, with the weight of the class. */
static inline vcg_status contractions_merge(contractions *path, int depth, int *size) {
    if (vcg_stopped(path->stop)) return VCG_STOPPED;
    if (*size < 2) return VCG_OK;
    contraction *node = path->nodes + depth;
    size_t width = (size_t)(path->width - depth);
    vcg_status status = vcg_parallels_find(&path->parallels, depth, node->rows + width - 2, width,
                                           node->members, *size);
    if (status) return status;
    int32_t *place = path->parallels.first, kept = 0;
    for (int j = 0; j < *size; j++) {
        if (place[j] != j) {
            node->weights[place[place[j]]] += node->weights[j];
            continue;
        }
        if (kept != j) {
            memcpy(node->rows + kept * width, node->rows + j * width, width * sizeof(uint64_t));
            node->members[kept] = node->members[j];
            node->weights[kept] = node->weights[j];
        }
        place[j] = kept++;
    }
    *size = kept;
    return VCG_OK;
}

/* Makes the next node: the vectors before the i-th, projected along it. */
static inline void contractions_descend(contractions *path, int depth, int i) {
    const contraction *node = path->nodes + depth, *child = node + 1;
    int last = path->width - depth - 1;
    vcg_modulus modulus = path->parallels.modulus;
    const uint64_t *pivot = node->rows + (size_t)i * (last + 1);
    uint64_t *out = child->rows;
    for (const uint64_t *row = node->rows; row < pivot; row += last + 1)
        for (int c = 0; c < last; c++)
            *out++ = vcg_residue_cross(pivot[last], row[c], row[last], pivot[c], modulus);
    memcpy(child->members, node->members, (size_t)i * sizeof(int32_t));
    memcpy(child->weights, node->weights, (size_t)i * sizeof(int32_t));
    vcg_checker_pivot(path->parallels.checker, depth, node->members[i]);
}

#endif
