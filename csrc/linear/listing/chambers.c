#include "linear/listing/chambers.h"

#include <stdlib.h>

#include "linear/listing/cuts.h"

vcg_writer *vcg_writer_new(const vcg_vectors *vectors, vcg_sink *sink) {
    size_t words = (vectors->size + 63) / 64, links = vectors->rank - 2;
    size_t cells = (4 + 3 * links) * words;
    vcg_writer *w = malloc(sizeof *w + cells * sizeof(word) + links * sizeof(link));
    if (!w) return NULL;
    w->sink = sink;
    w->words = words;
    w->bytes = (vectors->size + 7) / 8;
    w->links = links;
    w->last_word = ~(word)0 >> (64 * words - vectors->size);
    w->state = w->cells;
    w->signs = w->state + words;
    w->moving = w->signs + words;
    w->flat = w->moving + words;
    w->groups = w->flat + words;
    w->trees = w->groups + links * words;
    w->flipped = w->trees + links * words;
    w->chain = (link *)(w->cells + cells);
    return w;
}

/* Gives the columns that are still flat and nonzero in `row` its signs, and stores them. */
static void absorb(vcg_writer *w, const vcg_row *row, word *group) {
    for (size_t i = 0; i < w->words; i++) {
        word positive = 0, nonzero = 0;
        for (word rest = w->flat[i]; rest; rest &= rest - 1) {
            size_t place = (size_t)vcg_lowest_bit(rest);
            positive |= (word)(row->value[64 * i + place] > 0) << place;
            nonzero |= (word)(row->value[64 * i + place] != 0) << place;
        }
        group[i] = nonzero;
        w->state[i] |= positive;
        w->flat[i] ^= nonzero;
    }
}

static void prepare(vcg_writer *w, const vcg_sweep *s) {
    const vcg_tableau *t = s->tableau;
    t->loops->signs(s->bottom->value, t->stride, w->state, w->moving);
    for (size_t i = 0; i < w->words; i++) w->flat[i] = ~w->moving[i];
    w->flat[w->words - 1] &= w->last_word;
    absorb(w, s->top, w->signs);
    for (size_t k = 0; k < w->links; k++) {
        const vcg_level *origin = &t->levels[w->links - k];
        link next = {&t->levels[w->links].rows[origin->row], origin->column, 1};
        while (next.start < s->first && next.row->value[next.start] == 0) next.start++;
        w->chain[k] = next;
        absorb(w, next.row, w->groups + k * w->words);
    }
}

/* The least column that uses the last pivot is `first`. By the second rule, a crossing therefore
 * takes the side of itself that faces away from that of `first`, which takes both. */
VCG_SPECIALISED vcg_status put_sorted(vcg_writer *w, const vcg_sweep *sweep, size_t words) {
    const vcg_sweep s = *sweep;
    word *state = w->state;
    size_t next = 0;
    bool past_first = false;
    for (const vcg_crossing *crossing = s.crossings; crossing < s.crossings + s.count;) {
        size_t until = past_first ? crossing->end : crossing->begin;
        for (; next < until; next++) state[s.order[next] / 64] ^= (word)1 << s.order[next] % 64;
        vcg_status status = put_basis(w, &s, state, crossing->column, words);
        if (status != VCG_OK) return status;
        if (crossing->column == s.first && !past_first)
            past_first = true;
        else
            crossing++;
    }
    return VCG_OK;
}

VCG_SPECIALISED vcg_status put_sweep(vcg_writer *w, vcg_sweep *s, size_t words) {
    if (words <= VCG_FEW_WORDS && (!s->sorted || vcg_sweep_fits_floats(s)))
        return put_cuts(w, s, words);
    vcg_sweep_sort(s);
    return put_sorted(w, s, words);
}

vcg_status vcg_write_sweep(vcg_sweep *sweep, void *writer) {
    vcg_writer *w = writer;
    prepare(w, sweep);
    if (w->words > VCG_FEW_WORDS) return put_sweep(w, sweep, w->words);
    switch (w->words) {
    case 1: return put_sweep(w, sweep, 1);
    case 2: return put_sweep(w, sweep, 2);
    case 3: return put_sweep(w, sweep, 3);
    default: return put_sweep(w, sweep, VCG_FEW_WORDS);
    }
}

vcg_status vcg_list_chambers(const vcg_vectors *vectors, const vcg_paths *paths, vcg_sink *sink,
                             vcg_stop *stop) {
    vcg_writer *writer = vcg_writer_new(vectors, sink);
    if (!writer) return VCG_NO_MEMORY;
    vcg_status status = vcg_walk_bases(vectors, paths, vcg_write_sweep, writer, stop);
    free(writer);
    return status;
}
