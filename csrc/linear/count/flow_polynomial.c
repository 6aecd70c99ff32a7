#include "linear/count/flow_polynomial.h"

#include "linear/count/contractions.h"

typedef struct {
    contractions path;
    const vcg_subtree *task;
    uint64_t modulus;
    size_t stride; /* between the polynomials of two depths */
} flow_walk;

static inline uint64_t minus(uint64_t a, uint64_t b, uint64_t modulus) {
    return a - b + (a < b ? modulus : 0);
}

/* G of classes that span at most a plane. Its coefficients are at most `weight` in size. */
static void sum_in_plane(const int32_t *weights, int size, int weight, uint64_t modulus,
                         uint64_t *sum) {
    for (int i = 0; i < size; i++) sum[weights[i] - 1]++;
    int64_t larger = 0, quotient = 0;
    for (int j = weight; j >= 0; j--) {
        larger += (int64_t)sum[j]; /* the classes of more than j vectors */
        int64_t coefficient = (j == 0) - larger + quotient;
        sum[j] = (uint64_t)coefficient + (coefficient < 0 ? modulus : 0);
        quotient += (j < weight) - larger;
    }
}

/* sum − [s]·term, for a term of at most that degree. A sliding window multiplies. */
static void subtract_multiple(uint64_t *sum, const uint64_t *term, int degree, int s,
                              uint64_t modulus) {
    if (s == 1) {
        for (int j = 0; j <= degree; j++) sum[j] = minus(sum[j], term[j], modulus);
        return;
    }
    uint64_t window = 0;
    for (int j = 0; j < degree + s; j++) {
        if (j <= degree) window = minus(window, modulus - term[j], modulus);
        if (j >= s) window = minus(window, term[j - s], modulus);
        sum[j] = minus(sum[j], window, modulus);
    }
}

/* The node's vectors stand for `weight` of the root's, which bounds the degree. */
static vcg_status sum_node(flow_walk *walk, int depth, int size, int weight, uint64_t *sum) {
    vcg_status status = contractions_merge(&walk->path, depth, &size);
    if (status) return status;
    const int32_t *weights = walk->path.nodes[depth].weights;
    vcg_spend(walk->path.stop, 10 + (uint64_t)weight + 5 * (uint64_t)size);
    memset(sum, 0, (size_t)(weight + 1) * sizeof *sum);
    if (walk->path.width - depth == 2 || (size <= 2 && depth > walk->task->depth)) {
        sum_in_plane(weights, size, weight, walk->modulus, sum);
        return VCG_OK;
    }
    vcg_range range = vcg_children(walk->task, depth, size);
    sum[0] = depth >= walk->task->depth && range.first == 0;
    for (int i = 0, before = 0; i < range.last; before += weights[i++]) {
        if (i < range.first) continue;
        contractions_descend(&walk->path, depth, i);
        if ((status = sum_node(walk, depth + 1, i, before, sum + walk->stride))) return status;
        subtract_multiple(sum, sum + walk->stride, before, weights[i], walk->modulus);
    }
    return VCG_OK;
}

vcg_status vcg_flow_polynomial(const vcg_residues *vectors, const vcg_subtree *task,
                               uint64_t modulus, uint64_t *share, vcg_stop *stop) {
    flow_walk walk = {.task = task, .modulus = modulus, .stride = (size_t)vectors->size + 1};
    uint64_t *sums = malloc((size_t)vectors->rank * walk.stride * sizeof *sums);
    vcg_status status = VCG_NO_MEMORY;
    if (contractions_init(&walk.path, vectors, vectors->rank, stop) && sums)
        status = sum_node(&walk, 0, vectors->size, vectors->size, sums);
    if (!status) memcpy(share, sums, walk.stride * sizeof *sums);
    contractions_free(&walk.path);
    free(sums);
    return status;
}
