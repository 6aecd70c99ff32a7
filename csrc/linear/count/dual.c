#include "linear/count/dual.h"

#include <stdlib.h>
#include <string.h>

#include "linear/count/parallels.h"

typedef struct {
    uint64_t *rows;   /* size × rank */
    int32_t *members; /* the row that each came from */
    int32_t *weights; /* how many of the root's vectors it stands for */
    uint64_t *sum;
} level;

typedef struct {
    vcg_parallels parallels;
    const vcg_subtree *task;
    const uint64_t *one;
    int words;
    vcg_stop *stop;
} dual_walk;

/* sum ± (term << shift) */
static inline void add_shifted(uint64_t *sum, const uint64_t *term, int shift, bool subtract,
                               int words) {
    uint64_t flip = -(uint64_t)subtract, carry = subtract, spill = 0;
    for (int from = 0, to = shift / 64; to < words; from++, to++) {
        uint64_t word = (term[from] << shift % 64 | spill) ^ flip;
        spill = term[from] >> 1 >> (63 - shift % 64);
        uint64_t partial = sum[to] + word;
        sum[to] = partial + carry;
        carry = partial < word || sum[to] < carry;
    }
}

static vcg_status merge(dual_walk *walk, level *node, int depth, int rank, int *size) {
    vcg_status status = vcg_parallels_find(&walk->parallels, depth, node->rows + rank - 2,
                                           (size_t)rank, node->members, *size);
    if (status) return status;
    int32_t *place = walk->parallels.first, kept = 0;
    for (int j = 0; j < *size; j++) {
        if (place[j] != j) {
            node->weights[place[place[j]]] += node->weights[j];
            continue;
        }
        if (kept != j) {
            memcpy(node->rows + (size_t)kept * rank, node->rows + (size_t)j * rank,
                   (size_t)rank * sizeof(uint64_t));
            node->members[kept] = node->members[j];
            node->weights[kept] = node->weights[j];
        }
        place[j] = kept++;
    }
    *size = kept;
    return VCG_OK;
}

/* G of classes that span at most a plane. */
static void sum_in_plane(dual_walk *walk, level *node, int size) {
    int total = 0, singles = 0;
    for (int j = 0; j < size; j++) singles += node->weights[j] == 1;
    /* A class gives 2 − 2^(s + 1), which for a single vector is −2. */
    int64_t twos = 2 * (int64_t)(size - 2 * singles);
    memset(node->sum, twos < 0 ? -1 : 0, (size_t)walk->words * sizeof(uint64_t));
    node->sum[0] = (uint64_t)twos;
    for (int j = 0; j < size; j++) {
        total += node->weights[j];
        if (node->weights[j] > 1)
            add_shifted(node->sum, walk->one, node->weights[j] + 1, true, walk->words);
    }
    add_shifted(node->sum, walk->one, total, false, walk->words);
}

static void project(const level *node, level *child, int rank, int i, vcg_modulus modulus) {
    const uint64_t *pivot = node->rows + (size_t)i * rank;
    uint64_t *out = child->rows;
    for (const uint64_t *row = node->rows; row < pivot; row += rank)
        for (int c = 0; c + 1 < rank; c++)
            *out++ = vcg_residue_cross(pivot[rank - 1], row[c], row[rank - 1], pivot[c], modulus);
    for (int j = 0; j < i; j++) {
        child->members[j] = node->members[j];
        child->weights[j] = node->weights[j];
    }
}

static vcg_status sum_node(dual_walk *walk, level *node, int depth, int rank, int size) {
    if (vcg_stopped(walk->stop)) return VCG_STOPPED;
    vcg_status status = size > 1 ? merge(walk, node, depth, rank, &size) : VCG_OK;
    if (status) return status;
    if (rank == 2 || (size <= 2 && depth > walk->task->depth)) {
        sum_in_plane(walk, node, size);
        return VCG_OK;
    }
    vcg_range range = vcg_children(walk->task, depth, size);
    memset(node->sum, 0, (size_t)walk->words * sizeof(uint64_t));
    node->sum[0] = depth >= walk->task->depth && range.first == 0;
    for (int i = range.first; i < range.last && !status; i++) {
        project(node, node + 1, rank, i, walk->parallels.modulus);
        vcg_checker_pivot(walk->parallels.checker, depth, node->members[i]);
        status = sum_node(walk, node + 1, depth + 1, rank - 1, i);
        add_shifted(node->sum, node[1].sum, node->weights[i], true, walk->words);
        add_shifted(node->sum, node[1].sum, 0, false, walk->words);
    }
    return status;
}

vcg_status vcg_count_dual(const vcg_residues *vectors, const vcg_subtree *task, uint64_t *share,
                          int words, vcg_stop *stop) {
    size_t size = (size_t)vectors->size, rank = (size_t)vectors->rank;
    level *levels = malloc(rank * sizeof *levels);
    uint64_t *rows = malloc(rank * rank * size * sizeof *rows);
    int32_t *numbers = malloc(2 * rank * size * sizeof *numbers);
    uint64_t *sums = calloc((rank + 1) * (size_t)words, sizeof *sums);
    dual_walk walk = {.task = task, .one = sums, .words = words, .stop = stop};
    vcg_status status = VCG_NO_MEMORY;
    if (vcg_parallels_init(&walk.parallels, vectors, false, stop) && levels && rows && numbers &&
        sums) {
        sums[0] = 1;
        for (size_t depth = 0; depth < rank; depth++)
            levels[depth] = (level){rows + depth * rank * size, numbers + 2 * depth * size,
                                    numbers + (2 * depth + 1) * size, sums + (depth + 1) * words};
        memcpy(rows, vectors->rows, size * rank * sizeof *rows);
        for (int j = 0; j < vectors->size; j++) {
            levels->members[j] = j;
            levels->weights[j] = 1;
        }
        status = sum_node(&walk, levels, 0, vectors->rank, vectors->size);
        memcpy(share, levels->sum, (size_t)words * sizeof *share);
    }
    vcg_parallels_free(&walk.parallels);
    free(levels);
    free(rows);
    free(numbers);
    free(sums);
    return status;
}
