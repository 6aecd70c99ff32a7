#include "linear/lp/simplex.h"

#include <stdlib.h>

#include "base/compiler.h"

#define NONE SIZE_MAX

vcg_status vcg_simplex_init(vcg_simplex *s, const vcg_limb *vectors, size_t rank, size_t bits,
                            vcg_stop *stop) {
    size_t width = bits / 64 + 1;
    *s = (vcg_simplex){.vectors = vectors, .rank = rank, .bits = bits, .width = width};
    s->stop = stop;
    s->rays = calloc((rank * rank + rank + 3) * width + vcg_wide_scratch(width), sizeof *s->rays);
    s->rows = calloc(rank, sizeof *s->rows);
    s->signs = calloc(rank, sizeof *s->signs);
    if (!s->rays || !s->rows || !s->signs) return VCG_NO_MEMORY;
    s->shares = s->rays + rank * rank * width;
    s->determinant = s->shares + rank * width;
    s->inverse = s->determinant + width;
    s->scratch = s->inverse + 2 * width;
    s->determinant[0] = 1;
    for (size_t j = 0; j < rank; j++) s->rays[j * (rank + 1) * width] = 1;
    return VCG_OK;
}

void vcg_simplex_free(vcg_simplex *s) {
    free(s->rays);
    free(s->rows);
    free(s->signs);
}

/* Stores the product of a ray and a row, and returns its sign. It is a minor, so it comes out
 * right although its terms may wrap around. */
static inline int product(const vcg_simplex *s, size_t place, size_t row, vcg_limb *out,
                          size_t width) {
    const vcg_limb *ray = s->rays + place * s->rank * width;
    const vcg_limb *vector = s->vectors + row * s->rank * width;
    if (width == 1) {
        vcg_limb sum = 0;
        for (size_t i = 0; i < s->rank; i++) sum += vector[i] * ray[i];
        *out = sum;
        return (sum != 0) - 2 * (int)(sum >> 63);
    }
    memset(out, 0, width * sizeof *out);
    for (size_t i = 0; i < s->rank && !vcg_stopped(s->stop); i++)
        vcg_wide_add_product(out, vector + i * width, ray + i * width, width);
    return vcg_wide_sign(out, width);
}

/* The place that a violated row can take, or NONE, which proves the problem infeasible: the row
 * and the basis rows in which it has a share then have a positive dependence.
 *
 * A basis row that is no longer a constraint goes first, and never returns. Among the others the
 * latest goes, as the latest violated one enters. That is Bland's rule, so there is no cycle. */
static inline size_t leaving(vcg_simplex *s, size_t entering, size_t row, const int8_t *signs,
                             size_t width) {
    size_t best = NONE, best_key = NONE;
    for (size_t j = 0; j < s->rank; j++) {
        int share = signs[entering] * product(s, j, entering, s->shares + j * width, width);
        bool binding = (s->rows[j] < row) & (s->signs[j] == signs[s->rows[j]]);
        bool allowed = (j != s->answer) & ((share > 0) | ((share < 0) & !binding));
        size_t key = allowed ? binding * (row - s->rows[j]) : NONE;
        best = key < best_key ? j : best;
        best_key = key < best_key ? key : best_key;
    }
    return best;
}

/* The Bareiss step in single words. With the divisor 2^shift · odd, the product with the inverse of
 * `odd` modulo 2^64 is the quotient times 2^shift, if that fits. Otherwise it returns false. */
static inline bool eliminate_words(vcg_simplex *s, size_t place) {
    int shift = vcg_lowest_bit(s->determinant[0]);
    if (s->bits + (size_t)shift > 63) return false;
    vcg_limb odd = s->determinant[0] >> shift;
    vcg_limb inverse = 3 * odd ^ 2; /* right in 5 bits, and each Newton step doubles that */
    for (int step = 0; step < 4; step++) inverse *= 2 - odd * inverse;
    size_t rank = s->rank;
    const vcg_limb *ray = s->rays + place * rank, keep = s->shares[place] * inverse;
    for (size_t j = 0; j < rank; j++) {
        if (j == place) continue;
        vcg_limb *other = s->rays + j * rank, take = s->shares[j] * inverse;
        for (size_t i = 0; i < rank; i++)
            other[i] = (vcg_limb)((int64_t)(keep * other[i] - take * ray[i]) >> shift);
    }
    return true;
}

static void eliminate(vcg_simplex *s, size_t place) {
    size_t rank = s->rank, width = s->width;
    const vcg_limb *ray = s->rays + place * rank * width, *share = s->shares + place * width;
    vcg_divisor divisor = vcg_wide_divisor(s->determinant, width, s->inverse, s->scratch);
    for (size_t j = 0; j < rank && !vcg_stopped(s->stop); j++) {
        vcg_limb *other = s->rays + j * rank * width;
        if (j != place)
            vcg_wide_eliminate(other, share, other, s->shares + j * width, ray, rank, &divisor,
                               s->scratch);
    }
}

static inline void pivot(vcg_simplex *s, size_t place, size_t row, int8_t sign, size_t width) {
    size_t rank = s->rank;
    vcg_limb *ray = s->rays + place * rank * width, *share = s->shares + place * width;
    /* The ray is turned toward the unsigned row for the elimination, and then to the signed one. */
    bool turn = vcg_wide_sign(share, width) < 0;
    for (size_t i = 0; turn && i < rank; i++) vcg_wide_negate(ray + i * width, width);
    if (turn) vcg_wide_negate(share, width);
    if (width > 1 || !eliminate_words(s, place)) eliminate(s, place);
    for (size_t i = 0; sign < 0 && i < rank; i++) vcg_wide_negate(ray + i * width, width);
    memcpy(s->determinant, share, width * sizeof *share);
    s->rows[place] = row;
    s->signs[place] = sign;
}

static inline bool cuts(vcg_simplex *s, size_t row, const size_t *constraints, size_t count,
                        const int8_t *signs, size_t width) {
    s->answer = NONE;
    for (size_t entering = row; !vcg_stopped(s->stop);) {
        vcg_spend(s->stop, s->rank * (s->rank + 8) * width * (width + 2) / 3);
        size_t place = leaving(s, entering, row, signs, width);
        if (place == NONE) return false;
        pivot(s, place, entering, signs[entering], width);
        if (entering == row) s->answer = place;
        size_t i = count;
        do {
            if (!i) return true;
            entering = constraints[--i];
        } while (signs[entering] * product(s, s->answer, entering, s->shares, width) >= 0);
    }
    return false;
}

bool vcg_simplex_cuts(vcg_simplex *s, size_t row, const size_t *constraints, size_t count,
                      const int8_t *signs) {
    /* A constant width lets the compiler drop the loops over limbs. */
    if (s->width == 1) return cuts(s, row, constraints, count, signs, 1);
    return cuts(s, row, constraints, count, signs, s->width);
}

void vcg_simplex_signs(const vcg_simplex *s, size_t first, size_t end, int8_t *signs) {
    for (size_t row = first; row < end && !vcg_stopped(s->stop); row++) {
        int sign = product(s, s->answer, row, s->shares, s->width);
        if (sign) signs[row] = (int8_t)sign;
    }
}
