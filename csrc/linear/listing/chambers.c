/* In a basis with no broken circuit, signs follow in one increasing pass:
 *
 * - a column outside the basis takes the sign of the least basis column that it uses, times the
 *   sign of that coefficient;
 * - a basis column b takes the sign of the least column that uses b, times the sign of that
 *   coefficient. If that column is b itself, both signs occur.
 *
 * The sweep settles the columns that use column 0 or the last pivot. The others form a group for
 * each earlier pivot, which changes sign as a whole. */
#include "linear/listing/chambers.h"

#include "base/bits.h"

#include <stdlib.h>

typedef uint64_t word;

enum { TABLED_LINKS = 3 };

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

VCG_SPECIALISED word bit(const word *bits, size_t e, size_t words) {
    if (words > VCG_FEW_WORDS) return bits[e / 64] >> e % 64 & 1;
    word chosen = bits[0];
    for (size_t i = 1; i < words; i++) chosen = e / 64 == i ? bits[i] : chosen;
    return chosen >> e % 64 & 1;
}

/* The lowest 8 bits, one in each byte. */
static inline word spread(word bits) {
    word copies = (bits & 255) * UINT64_C(0x0101010101010101) & UINT64_C(0x8040201008040201);
    return (copies + UINT64_C(0x7f7f7f7f7f7f7f7f)) >> 7 & UINT64_C(0x0101010101010101);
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

/* Leaves as near only the columns whose ratio equals that of b. */
static void settle_cut(const vcg_sweep *s, size_t b, vcg_cut *cut, size_t words) {
    for (size_t i = 0; i < words; i++)
        for (word rest = cut->near[i]; rest; rest &= rest - 1) {
            size_t e = 64 * i + (size_t)vcg_lowest_bit(rest);
            double excess = e == b ? 0 : vcg_order(s, s->small, e, b);
            cut->near[i] ^= (word)(excess != 0) << e % 64;
            cut->below[i] |= (word)(excess < 0) << e % 64;
        }
}

/* Makes `flipped` say, for each link, which last pivots change its group's sign while `first` lies
 * ahead. Returns in `unusual` those for which another column decides some link. */
VCG_SPECIALISED void find_flips(vcg_writer *w, const vcg_sweep *s, word *unusual, size_t words) {
    word opposed = 0 - (word)(s->bottom->value[s->first] < 0);
    for (size_t k = 0; k < w->links; k++) {
        const link *own = &w->chain[k];
        word *flipped = w->flipped + k * words;
        if (own->start != s->first) memset(unusual, -1, words * sizeof *unusual);
        s->tableau->loops->crosses(own->row, s->bottom, s->small, s->first, s->limit, flipped,
                                   unusual);
        for (size_t i = 0; 64 * i < s->limit; i++) flipped[i] ^= w->state[i] ^ opposed;
    }
}

/* For each choice among the first links, the starting signs with those groups changed. */
VCG_SPECIALISED void tabulate_flips(const vcg_writer *w, size_t tabled, word (*table)[VCG_FEW_WORDS],
                                    size_t words) {
    for (size_t i = 0; i < words; i++) table[0][i] = w->state[i];
    for (size_t k = 0; k < tabled; k++)
        for (size_t choice = 0; choice < (size_t)1 << k; choice++)
            for (size_t i = 0; i < words; i++)
                table[((size_t)1 << k) + choice][i] = table[choice][i] ^ w->groups[k * words + i];
}

/* The same without sorting, from the columns below each crossing. Most often `first` is the least
 * column that uses each of the pivots, and the signs need no search. */
VCG_SPECIALISED vcg_status put_cuts(vcg_writer *w, const vcg_sweep *s, size_t words) {
    vcg_tableau *t = s->tableau;
    const size_t first = s->first, limit = s->limit, links = w->links, bytes = w->bytes;
    const size_t tabled = links < TABLED_LINKS ? links : TABLED_LINKS;
    const word last_word = w->last_word, *groups = w->groups, *flipped = w->flipped;
    bool exact = vcg_sweep_fits_floats(s);
    t->loops->cuts(s->top, s->bottom, s->small, exact, t->stride, first, limit, w->cuts);
    word state[VCG_FEW_WORDS], signs[VCG_FEW_WORDS], table[1 << TABLED_LINKS][VCG_FEW_WORDS];
    word unusual[VCG_FEW_WORDS] = {0};
    find_flips(w, s, unusual, words);
    tabulate_flips(w, tabled, table, words);
    /* In registers, since a store of bytes might change any memory. */
    uint8_t *next = w->sink->next, *end = w->sink->end;
    word choices = 0;
    for (size_t b = first; b < limit; b++, choices >>= 8) {
        if (b == first || b % 8 == 0) {
            choices = 0;
            for (size_t k = 0; k < tabled; k++)
                choices |= spread(flipped[k * words + b / 64] >> b % 64) << k;
        }
        vcg_cut *cut = &w->cuts[b];
        word own = (word)1 << b % 64, differs = 0;
        for (size_t i = 0; i < words; i++) differs |= cut->near[i] ^ (b / 64 == i ? own : 0);
        if (differs) {
            if (!exact) settle_cut(s, b, cut, words);
            size_t i = 0;
            while (i < b / 64 && !cut->near[i]) i++;
            /* The least column of a crossing stands for it. */
            if (i < b / 64 || (cut->near[i] & (own | (own - 1))) != own) continue;
        }
        word past_first = 0 - (cut->below[first / 64] >> first % 64 & 1);
        for (size_t i = 0; i < words; i++) state[i] = cut->below[i] ^ (cut->near[i] & past_first);
        vcg_status status;
        if (unusual[b / 64] & own) {
            for (size_t i = 0; i < words; i++) state[i] ^= table[0][i];
            w->sink->next = next;
            status = put_basis(w, s, state, b, words);
        } else {
            const word *start = table[(choices ^ past_first) & ((1u << tabled) - 1)];
            for (size_t i = 0; i < words; i++) signs[i] = start[i] ^ state[i];
            for (size_t k = tabled; k < links; k++) {
                word flip = (0 - (flipped[k * words + b / 64] >> b % 64 & 1)) ^ past_first;
                for (size_t i = 0; i < words; i++) signs[i] ^= groups[k * words + i] & flip;
            }
            next = put_pair(next, signs, bytes, last_word, words);
            if (next != end) continue;
            w->sink->next = next;
            status = flush(w->sink, t);
        }
        if (status != VCG_OK) return status;
        next = w->sink->next, end = w->sink->end;
    }
    w->sink->next = next;
    for (size_t i = 0; i < words; i++)
        state[i] = table[0][i] ^ w->cuts[first].below[i] ^ w->cuts[first].near[i];
    return put_basis(w, s, state, first, words);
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
