/* The chambers of a sweep over few vectors, without sorting: the signs at a crossing follow from
 * the bits of the columns below it, in O(n/64) steps. */
#ifndef VCG_LISTING_CUTS_H
#define VCG_LISTING_CUTS_H

#include "linear/listing/basis_signs.h"

enum { TABLED_LINKS = 3 };

/* The lowest 8 bits, one in each byte. */
static inline word spread(word bits) {
    word copies = (bits & 255) * UINT64_C(0x0101010101010101) & UINT64_C(0x8040201008040201);
    return (copies + UINT64_C(0x7f7f7f7f7f7f7f7f)) >> 7 & UINT64_C(0x0101010101010101);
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
VCG_SPECIALISED void tabulate_flips(const vcg_writer *w, size_t tabled,
                                    word (*table)[VCG_FEW_WORDS], size_t words) {
    for (size_t i = 0; i < words; i++) table[0][i] = w->state[i];
    for (size_t k = 0; k < tabled; k++)
        for (size_t choice = 0; choice < (size_t)1 << k; choice++)
            for (size_t i = 0; i < words; i++)
                table[((size_t)1 << k) + choice][i] = table[choice][i] ^ w->groups[k * words + i];
}

/* Most often `first` is the least column that uses each of the pivots, and the signs need no
 * search. */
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

#endif
