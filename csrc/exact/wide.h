/* Exact signed integers of a fixed width, for Bareiss's fraction-free pivot (a·d − b·c) / previous.
 * One entry takes O(width²) products of limbs.
 *
 * A number is `width` limbs in two's complement, the least significant first, and a row is numbers
 * back to back. Every entry of a fraction-free tableau is a minor of the input, so Hadamard's bound
 * gives a width that holds them all. `_exact/limbs.py` finds it and writes the limbs. */
#ifndef VCG_WIDE_H
#define VCG_WIDE_H

#include <stddef.h>
#include <string.h>

#include "base/compiler.h"

typedef uint64_t vcg_limb;

static inline int vcg_wide_sign(const vcg_limb *a, size_t width) {
    if (a[width - 1] >> 63) return -1;
    for (size_t i = 0; i < width; i++)
        if (a[i]) return 1;
    return 0;
}

/* Copies `a` into `width` limbs, which are at least its own `from`. */
static inline void vcg_wide_extend(vcg_limb *out, size_t width, const vcg_limb *a, size_t from) {
    vcg_limb fill = 0 - (a[from - 1] >> 63);
    for (size_t i = 0; i < width; i++) out[i] = i < from ? a[i] : fill;
}

static inline void vcg_wide_set(vcg_limb *out, int64_t value, size_t width) {
    vcg_limb low = (vcg_limb)value;
    vcg_wide_extend(out, width, &low, 1);
}

static inline void vcg_wide_negate(vcg_limb *a, size_t width) {
    vcg_limb carry = 1;
    for (size_t i = 0; i < width; i++) {
        a[i] = ~a[i] + carry;
        carry &= !a[i];
    }
}

/* sum += a·b modulo 2^(64·width). `sum` overlaps neither factor. */
static inline void vcg_wide_add_product(vcg_limb *restrict sum, const vcg_limb *a,
                                        const vcg_limb *b, size_t width) {
    for (size_t i = 0; i < width; i++) {
        if (!a[i]) continue;
        vcg_limb carry = 0;
        for (size_t j = 0; i + j < width; j++) {
            vcg_limb high, low = vcg_multiply(a[i], b[j], &high) + carry;
            high += low < carry;
            sum[i + j] += low;
            carry = high + (sum[i + j] < low);
        }
    }
}

/* The limbs of scratch space that any function below may use. */
static inline size_t vcg_wide_scratch(size_t width) { return 12 * width; }

/* The sign of a·b − c·d, which need not fit the width. */
static inline int vcg_wide_cross_sign(const vcg_limb *a, const vcg_limb *b, const vcg_limb *c,
                                      const vcg_limb *d, size_t width, vcg_limb *scratch) {
    size_t twice = 2 * width;
    vcg_limb *sum = scratch, *left = sum + twice, *right = left + twice;
    memset(sum, 0, twice * sizeof *sum);
    vcg_wide_extend(left, twice, c, width);
    vcg_wide_extend(right, twice, d, width);
    vcg_wide_add_product(sum, left, right, twice);
    vcg_wide_negate(sum, twice);
    vcg_wide_extend(left, twice, a, width);
    vcg_wide_extend(right, twice, b, width);
    vcg_wide_add_product(sum, left, right, twice);
    return vcg_wide_sign(sum, twice);
}

/* Returns m and stores e with m·2^e = a·(1 + δ), |δ| < 2^-51. Unless a = 0, 1 ≤ |m| ≤ 2^128. */
static inline double vcg_wide_to_double(const vcg_limb *a, size_t width, int64_t *exponent) {
    vcg_limb fill = 0 - (a[width - 1] >> 63);
    size_t top = width - 1;
    while (top && a[top] == fill) top--;
    /* |a| is the complement of a negative number, plus one. That one, and all below the two top
     * limbs, change it by at most a part in 2^64; three roundings add 2^-53 each. */
    double size = top ? (double)(a[top] ^ fill) * 0x1p64 + (double)(a[top - 1] ^ fill)
                      : (double)(a[0] ^ fill) + (double)(fill & 1);
    *exponent = top ? 64 * (int64_t)(top - 1) : 0;
    return fill ? -size : size;
}

/* Exact division by 2^shift · odd is a product with the inverse of `odd` modulo 2^(64·span), and
 * then a shift. The span exceeds the width by the limbs that the shift discards. */
typedef struct {
    size_t width, span, shift;
    vcg_limb *inverse; /* the caller's space for 2·width limbs */
} vcg_divisor;

/* The `width` limbs of a ≫ shift, where `a` has enough limbs to supply them. */
static inline void vcg_wide_shift(vcg_limb *out, const vcg_limb *a, size_t shift, size_t width) {
    size_t skip = shift / 64, bits = shift % 64;
    for (size_t i = 0; i < width; i++)
        out[i] = bits ? a[skip + i] >> bits | a[skip + i + 1] << (64 - bits) : a[skip + i];
}

/* Prepares to divide by `value`, which is not zero. `inverse` must outlive the result. */
static inline vcg_divisor vcg_wide_divisor(const vcg_limb *value, size_t width, vcg_limb *inverse,
                                           vcg_limb *scratch) {
    size_t shift = 0;
    while (!value[shift / 64]) shift += 64;
    while (!(value[shift / 64] >> shift % 64 & 1)) shift++;
    size_t extra = (shift + 63) / 64, span = width + extra;
    vcg_limb *odd = scratch, *rest = odd + span, *digit = rest + span + extra;
    vcg_wide_extend(rest, span + extra, value, width);
    vcg_wide_shift(odd, rest, shift, span);
    vcg_limb low = odd[0]; /* its own inverse in 3 bits, and each Newton step doubles that */
    for (int step = 0; step < 5; step++) low *= 2 - odd[0] * low;
    /* Hensel's lifting: `rest` is inverse·odd − 1, and each limb of the inverse clears one. */
    vcg_wide_set(rest, -1, span);
    vcg_wide_set(digit, 0, span);
    for (size_t i = 0; i < span; i++) {
        inverse[i] = digit[0] = (0 - rest[i]) * low;
        vcg_wide_add_product(rest + i, digit, odd, span - i);
    }
    return (vcg_divisor){width, span, shift, inverse};
}

/* One step of Bareiss on `count` entries: out[j] = (pivot·row[j] − factor·pivot_row[j]) / divisor.
 *
 * The division must be exact and the quotient fit the width; the products need not. `out` may be
 * `row` or `pivot_row`, and `pivot` and `factor` may point into either. The cost is about
 * (count + 1)·span² word products, so callers with very wide numbers poll their flag per call. */
static inline void vcg_wide_eliminate(vcg_limb *out, const vcg_limb *pivot, const vcg_limb *row,
                                      const vcg_limb *factor, const vcg_limb *pivot_row,
                                      size_t count, const vcg_divisor *divisor, vcg_limb *scratch) {
    size_t width = divisor->width, span = divisor->span;
    vcg_limb *keep = scratch, *take = keep + span, *term = take + span, *sum = term + span;
    memset(keep, 0, 2 * span * sizeof *keep);
    vcg_wide_extend(term, span, pivot, width);
    vcg_wide_add_product(keep, term, divisor->inverse, span);
    vcg_wide_extend(term, span, factor, width);
    vcg_wide_add_product(take, term, divisor->inverse, span);
    vcg_wide_negate(take, span);
    for (size_t j = 0; j < count; j++) {
        memset(sum, 0, span * sizeof *sum);
        vcg_wide_extend(term, span, row + j * width, width);
        vcg_wide_add_product(sum, term, keep, span);
        vcg_wide_extend(term, span, pivot_row + j * width, width);
        vcg_wide_add_product(sum, term, take, span);
        vcg_wide_shift(out + j * width, sum, divisor->shift, width);
    }
}

#endif
