#include "linear/count/dual.h"

#include "linear/count/contractions.h"

typedef struct {
    contractions path;
    const vcg_subtree *task;
    const uint64_t *one;
    int words;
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

/* G of classes that span at most a plane. */
static void sum_in_plane(dual_walk *walk, const int32_t *weights, int size, uint64_t *sum) {
    int total = 0, singles = 0;
    for (int j = 0; j < size; j++) singles += weights[j] == 1;
    /* A class gives 2 − 2^(s + 1), which for a single vector is −2. */
    int64_t twos = 2 * (int64_t)(size - 2 * singles);
    memset(sum, twos < 0 ? -1 : 0, (size_t)walk->words * sizeof *sum);
    sum[0] = (uint64_t)twos;
    for (int j = 0; j < size; j++) {
        total += weights[j];
        if (weights[j] > 1) add_shifted(sum, walk->one, weights[j] + 1, true, walk->words);
    }
    add_shifted(sum, walk->one, total, false, walk->words);
}

static vcg_status sum_node(dual_walk *walk, int depth, int size, uint64_t *sum) {
    vcg_status status = contractions_merge(&walk->path, depth, &size);
    if (status) return status;
    const int32_t *weights = walk->path.nodes[depth].weights;
    if (walk->path.width - depth == 2 || (size <= 2 && depth > walk->task->depth)) {
        sum_in_plane(walk, weights, size, sum);
        return VCG_OK;
    }
    vcg_range range = vcg_children(walk->task, depth, size);
    uint64_t *term = sum + walk->words;
    memset(sum, 0, (size_t)walk->words * sizeof *sum);
    sum[0] = depth >= walk->task->depth && range.first == 0;
    for (int i = range.first; i < range.last && !status; i++) {
        contractions_descend(&walk->path, depth, i);
        status = sum_node(walk, depth + 1, i, term);
        add_shifted(sum, term, weights[i], true, walk->words);
        add_shifted(sum, term, 0, false, walk->words);
    }
    return status;
}

vcg_status vcg_count_dual(const vcg_residues *vectors, const vcg_subtree *task, uint64_t *share,
                          int words, vcg_stop *stop) {
    uint64_t *sums = calloc((size_t)(vectors->rank + 1) * (size_t)words, sizeof *sums);
    dual_walk walk = {.task = task, .one = sums, .words = words};
    vcg_status status = VCG_NO_MEMORY;
    if (contractions_init(&walk.path, vectors, vectors->rank, stop) && sums) {
        sums[0] = 1;
        status = sum_node(&walk, 0, vectors->size, sums + words);
        memcpy(share, sums + words, (size_t)words * sizeof *share);
    }
    contractions_free(&walk.path);
    free(sums);
    return status;
}
