#include "linear/symmetry/line_sum.h"

#include <stdlib.h>
#include <string.h>

#include "linear/symmetry/pencil.h"

typedef struct {
    vcg_contraction plane;
    vcg_pencils pencils;
    vcg_anchors anchors;
    uint32_t *tally;     /* under 2^29: at most one for each pair of vectors */
    int64_t *numerators; /* the share is Σ numerators[h] / h; each is under 2^46 in size */
    uint32_t *denominators; /* the h in use */
} workspace;

static void join_lines(workspace *w, int64_t lines, size_t load, size_t weight) {
    size_t f = w->plane.inside_count;
    w->numerators[f + weight] += lines * (int64_t)weight;
    w->numerators[f + load + weight] += lines * (int64_t)f;
    w->numerators[f + load] -= lines * (int64_t)f;
}

static vcg_status find_share(workspace *w, vcg_stop *stop) {
    vcg_pencils_order(&w->pencils);
    const uint32_t *weights = w->pencils.weights;
    size_t count = w->plane.classes.count, point = 0, earlier = 0;
    for (; point < w->pencils.at_infinity; earlier += weights[point++])
        if (point) join_lines(w, 1, earlier, weights[point]);
    for (; point < count; earlier += weights[point++]) {
        if (vcg_stopped(stop)) return VCG_STOPPED;
        if (!vcg_tally_pencil(&w->pencils, point, w->tally)) return VCG_UNDECIDED;
        if (point + 1 < count && weights[point + 1] == weights[point]) continue;
        for (size_t load = 1; load <= earlier; load++) {
            if (!w->tally[load]) continue;
            join_lines(w, w->tally[load], load, weights[point]);
            w->tally[load] = 0;
        }
    }
    return VCG_OK;
}

/* Adds weight × share / divisor to the total, and clears the share. */
static void collect(workspace *w, const vcg_layout *layout, const uint64_t *weight, size_t divisor,
                    uint64_t *total) {
    uint32_t *used = w->denominators, *end = used, most = (uint32_t)w->plane.vectors->count;
    while (most >= 8 && !memcmp(w->numerators + most - 7, (int64_t[8]){0}, 64)) most -= 8;
    for (uint32_t h = 1; h <= most; h++) {
        *end = h;
        end += w->numerators[h] != 0;
    }
    for (size_t p = 0; p < layout->prime_count; p++) {
        vcg_modulus modulus = vcg_modulus_of(layout->primes[p]);
        const uint64_t *reciprocals = layout->reciprocals + p;
        uint64_t share = 0;
        for (const uint32_t *h = used; h < end; h++) {
            uint64_t numerator = (uint64_t)((int64_t)modulus.prime + w->numerators[*h]);
            uint64_t reciprocal = reciprocals[*h * layout->prime_count];
            uint64_t term = vcg_residue_product(numerator, reciprocal, modulus);
            share = vcg_weight_sum(share, term, modulus.prime);
        }
        share = vcg_residue_product(share, weight[p], modulus);
        share = vcg_residue_product(share, reciprocals[divisor * layout->prime_count], modulus);
        total[p] = vcg_weight_sum(total[p], vcg_residue_product(share, 1, modulus), modulus.prime);
    }
    while (used < end) w->numerators[*used++] = 0;
}

/* Only a few points get weight, and each passes it on along all its lines. Shares whose
 * denominators divide `common` are collected together. */
static vcg_status sum_from_anchored(workspace *w, const vcg_layout *layout, const uint64_t *weight,
                                    uint64_t *total, vcg_stop *stop) {
    size_t count = vcg_find_shares(&w->anchors), vectors = w->plane.vectors->count;
    vcg_share *shares = w->anchors.shares;
    vcg_pencils_order(&w->pencils);
    for (uint32_t common = vectors < 120 ? 1 : 120; count; common = shares[0].total) {
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            vcg_share share = shares[i];
            if (common % share.total) {
                shares[left++] = share;
                continue;
            }
            if (vcg_stopped(stop)) return VCG_STOPPED;
            size_t size = w->plane.inside_count + w->plane.sizes[share.label];
            int64_t times = share.gained * (common / share.total);
            if (!vcg_weigh_pencil(&w->pencils, share.label, times, w->numerators + size))
                return VCG_UNDECIDED;
        }
        collect(w, layout, weight, common, total);
        count = left;
    }
    return VCG_OK;
}

vcg_status vcg_sum_lines(const vcg_vectors *vectors, const vcg_layout *layout,
                         const uint8_t *affinities, const uint64_t *rows, size_t count,
                         uint64_t *total, vcg_stop *stop) {
    workspace w = {
        .tally = calloc(vectors->count + 1, sizeof(uint32_t)),
        .denominators = calloc(vectors->count + 1, sizeof(uint32_t)),
        .numerators = calloc(vectors->count + 1, sizeof(int64_t)),
    };
    bool ready = w.tally && w.numerators && w.denominators &&
                 vcg_contraction_init(&w.plane, vectors, 3) &&
                 vcg_pencils_init(&w.pencils, &w.plane) &&
                 vcg_anchors_init(&w.anchors, &w.plane, affinities);
    vcg_status status = ready ? VCG_OK : VCG_NO_MEMORY;
    for (size_t i = 0; i < count && status == VCG_OK; i++) {
        const uint64_t *flat = rows + i * vcg_row_width(layout);
        if (!vcg_contract(&w.plane, flat)) {
            status = VCG_UNDECIDED;
        } else if (affinities) {
            status = sum_from_anchored(&w, layout, flat + layout->words, total, stop);
        } else {
            status = find_share(&w, stop);
            collect(&w, layout, flat + layout->words, 1, total);
        }
    }
    vcg_anchors_free(&w.anchors);
    vcg_pencils_free(&w.pencils);
    vcg_contraction_free(&w.plane);
    free(w.tally);
    free(w.numerators);
    free(w.denominators);
    return status;
}
