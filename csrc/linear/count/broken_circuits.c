#include "linear/count/broken_circuits.h"

#include "linear/count/contractions.h"

static vcg_status visit(contractions *path, const vcg_subtree *task, int depth, int size,
                        uint64_t *numbers) {
    vcg_spend(path->stop, 10 + (uint64_t)size * (uint64_t)(3 + path->width - depth));
    vcg_status status = contractions_merge(path, depth, &size);
    if (status) return status;
    vcg_range range = vcg_children(task, depth, size);
    /* Of the tasks that share a node, the one with its first child counts it. */
    numbers[depth] += depth >= task->depth && range.first == 0;
    if (path->width - depth == 2) {
        numbers[depth + 1] += (uint64_t)size;
        return VCG_OK;
    }
    for (int i = range.first; i < range.last && !status; i++) {
        if (i < 2 && depth >= task->depth) {
            numbers[depth + 1]++;
            numbers[depth + 2] += (uint64_t)i;
            continue;
        }
        contractions_descend(path, depth, i);
        status = visit(path, task, depth + 1, i, numbers);
    }
    return status;
}

vcg_status vcg_count_nbc_sets(const vcg_residues *vectors, const vcg_subtree *task,
                              uint64_t *numbers, vcg_stop *stop) {
    contractions path;
    vcg_status status = VCG_NO_MEMORY;
    if (contractions_init(&path, vectors, vectors->rank - 1, stop))
        status = visit(&path, task, 0, vectors->size, numbers);
    contractions_free(&path);
    return status;
}
