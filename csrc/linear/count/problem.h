/* What the counting kernels are given. */
#ifndef VCG_COUNT_PROBLEM_H
#define VCG_COUNT_PROBLEM_H

#include <stddef.h>
#include <stdint.h>

#include "base/control.h"

/* Nonzero integer vectors modulo one prime for speed, and modulo further ones for proof. */
typedef struct {
    int size, rank;
    uint64_t prime;
    const uint64_t *rows; /* size × rank */
    int checks;
    const uint64_t *check_primes;
    const uint64_t *check_rows; /* size × checks × rank */
} vcg_residues;

/* The children first to last - 1 of the node that `path` leads to. Child i of a node holds the
 * vectors before the i-th, projected along it. The root's vectors must not be parallel, unless
 * the task is the whole tree. A node of rank 3 other than the root cannot be split. */
typedef struct {
    int depth;
    const int32_t *path;
    int first, last;
} vcg_subtree;

typedef struct {
    int first, last;
} vcg_range;

/* The children to visit of a node at this depth with `size` vectors. */
static inline vcg_range vcg_children(const vcg_subtree *task, int depth, int size) {
    vcg_range range = {0, size};
    if (depth < task->depth) range = (vcg_range){task->path[depth], task->path[depth] + 1};
    if (depth == task->depth) range = (vcg_range){task->first, task->last};
    if (range.last > size) range.last = size;
    return range;
}

#endif
