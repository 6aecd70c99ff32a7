#include "linear/symmetry/covers.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    vcg_contraction contraction;
    vcg_mover mover;
    vcg_anchors anchors;
    uint64_t *row;
} workspace;

static vcg_status push_one(workspace *w, const uint64_t *flat, vcg_flats *covers, vcg_stop *stop) {
    vcg_contraction *c = &w->contraction;
    const vcg_layout *layout = covers->layout;
    if (!vcg_contract(c, flat)) return VCG_UNDECIDED;
    const vcg_share *share = w->anchors.shares, *end = share + vcg_find_shares(&w->anchors);
    for (; share < end; share++) {
        if (vcg_stopped(stop)) return VCG_STOPPED;
        size_t added = c->sizes[share->label], size = c->inside_count + added;
        memcpy(c->inside + c->inside_count, w->anchors.members + w->anchors.starts[share->label],
               added * sizeof *c->inside);
        memset(w->row, 0, layout->words * sizeof *w->row);
        vcg_move(&w->mover, c->inside, size, w->row);
        for (size_t p = 0; p < layout->prime_count; p++) {
            vcg_modulus modulus = vcg_modulus_of(layout->primes[p]);
            uint64_t weight = flat[layout->words + p];
            uint64_t scaled = vcg_residue_product(weight, share->gained, modulus);
            uint64_t reciprocal = layout->reciprocals[share->total * layout->prime_count + p];
            w->row[layout->words + p] = vcg_residue_product(scaled, reciprocal, modulus);
        }
        if (!vcg_flats_add(covers, w->row)) return VCG_NO_MEMORY;
    }
    return VCG_OK;
}

vcg_status vcg_push_to_covers(const vcg_vectors *vectors, const vcg_group *group,
                              const uint8_t *affinities, const uint64_t *rows, size_t count,
                              size_t rank, vcg_flats *covers, vcg_stop *stop) {
    size_t width = vcg_row_width(covers->layout);
    workspace w = {.row = calloc(width, sizeof(uint64_t))};
    bool ready = w.row && vcg_mover_init(&w.mover, group) &&
                 vcg_contraction_init(&w.contraction, vectors, vectors->rank - rank) &&
                 vcg_anchors_init(&w.anchors, &w.contraction, affinities);
    vcg_status status = ready ? VCG_OK : VCG_NO_MEMORY;
    for (size_t i = 0; i < count && status == VCG_OK; i++)
        status = push_one(&w, rows + i * width, covers, stop);
    vcg_contraction_free(&w.contraction);
    vcg_mover_free(&w.mover);
    vcg_anchors_free(&w.anchors);
    free(w.row);
    return status;
}
