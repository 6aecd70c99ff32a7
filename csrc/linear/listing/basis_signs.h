/* The chambers of one no-broken-circuit basis. Their signs follow in one increasing pass:
 *
 * - a column outside the basis takes the sign of the least basis column that it uses, times the
 *   sign of that coefficient;
 * - a basis column b takes the sign of the least column that uses b, times the sign of that
 *   coefficient. If that column is b itself, both signs occur.
 *
 * The sweep settles the columns that use column 0 or the last pivot. The others form a group for
 * each earlier pivot, which changes sign as a whole. */
#ifndef VCG_LISTING_BASIS_SIGNS_H
#define VCG_LISTING_BASIS_SIGNS_H

#include "base/compiler.h"
#include "linear/listing/chambers.h"

typedef uint64_t word;

/* An earlier pivot. No column before `start` uses it, whatever the last pivot is. */
typedef struct {
    const vcg_row *row;
    size_t column, start;
} link;

struct vcg_writer {
    vcg_sink *sink;
    size_t words, bytes, links;
    word last_word;
    word *state;  /* the signs at this point of the sweep, with every earlier pivot positive */
    word *signs;  /* the row being written */
    word *groups; /* per link */
    word *trees;  /* per free link: the columns whose signs follow from it */
    word *moving, *flat; /* the columns with a nonzero bottom, and those with no sign yet */
    link *chain;
    word *flipped; /* per link: see find_flips */
    vcg_cut cuts[VCG_FEW_KEYS];
    word cells[];
};

VCG_SPECIALISED word bit(const word *bits, size_t e, size_t words) {
    if (words > VCG_FEW_WORDS) return bits[e / 64] >> e % 64 & 1;
    word chosen = bits[0];
    for (size_t i = 1; i < words; i++) chosen = e / 64 == i ? bits[i] : chosen;
    return chosen >> e % 64 & 1;
}

static inline void store(uint8_t *to, word bits) {
    bits = vcg_little_endian(bits);
    memcpy(to, &bits, sizeof bits);
}

VCG_SPECIALISED uint8_t *put_pair(uint8_t *row, const word *signs, size_t bytes, word last_word,
                                  size_t words) {
    uint8_t *opposite = row + bytes;
    word last = signs[words - 1] ^ last_word;
    for (size_t i = 0; i < words; i++) store(row + 8 * i, signs[i]);
    for (size_t i = 0; i + 1 < words; i++) store(opposite + 8 * i, ~signs[i]);
    store(opposite + 8 * (words - 1), last);
    return opposite + bytes;
}

static vcg_status flush(vcg_sink *sink, const vcg_tableau *t) {
    if (t->status != VCG_OK) return t->status;
    return vcg_stopped(t->stop) ? VCG_STOPPED : sink->flush(sink);
}

VCG_SPECIALISED vcg_status put(vcg_writer *w, vcg_tableau *t, const word *signs, size_t words) {
    vcg_sink *sink = w->sink;
    sink->next = put_pair(sink->next, signs, w->bytes, w->last_word, words);
    return sink->next == sink->end ? flush(sink, t) : VCG_OK;
}

/* Every choice of the free signs after the first, in Gray's order. Past 64 free signs the counter
 * would wrap, after centuries. */
static vcg_status put_variants(vcg_writer *w, vcg_tableau *t, size_t free_signs) {
    for (uint64_t step = 1; free_signs >= 64 || !(step >> free_signs); step++) {
        const word *tree = w->trees + (size_t)vcg_lowest_bit(step) * w->words;
        for (size_t i = 0; i < w->words; i++) w->signs[i] ^= tree[i];
        vcg_status status = put(w, t, w->signs, w->words);
        if (status != VCG_OK) return status;
    }
    return VCG_OK;
}

/* The chambers of the basis with last pivot b, given the signs that the sweep settles. */
VCG_SPECIALISED vcg_status put_basis(vcg_writer *w, const vcg_sweep *s, const word *state, size_t b,
                                     size_t words) {
    word few[VCG_FEW_WORDS], *signs = words <= VCG_FEW_WORDS ? few : w->signs;
    size_t free_signs = 0;
    word inverted = s->bottom->value[b] < 0;
    for (size_t i = 0; i < words; i++) signs[i] = state[i];
    for (size_t k = 0; k < w->links; k++) {
        const link *own = &w->chain[k];
        const word *group = w->groups + k * words;
        size_t j = own->start;
        double cross = 0;
        for (; j < own->column; j++)
            if (j != b && (cross = vcg_cross(s->tableau, s->small, own->row, s->bottom, j, b)) != 0)
                break;
        if (j == own->column) {
            memcpy(w->trees + free_signs++ * words, group, words * sizeof *group);
            continue;
        }
        word flip = 0 - (bit(signs, j, words) ^ inverted ^ (cross > 0));
        for (size_t i = 0; i < words; i++) signs[i] ^= group[i] & flip;
        for (word *tree = w->trees; tree < w->trees + free_signs * words; tree += words)
            if (bit(tree, j, words))
                for (size_t i = 0; i < words; i++) tree[i] |= group[i];
    }
    vcg_status status = put(w, s->tableau, signs, words);
    if (!free_signs || status != VCG_OK) return status;
    for (size_t i = 0; i < words; i++) w->signs[i] = signs[i];
    return put_variants(w, s->tableau, free_signs);
}

#endif
