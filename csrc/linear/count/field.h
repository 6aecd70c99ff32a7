/* Lanes of residues modulo a prime p < 2^48, held in doubles as integers up to 1.5p in size.
 *
 * For such a and b, |ab/p| < 2^49.2, and its estimate from three rounded operations is off by
 * less than 3·2^-53 of that, or 0.22. So the nearest integer q leaves |ab − qp| < 0.72p, and a
 * difference of two products stays within 1.5p. */
#ifndef VCG_COUNT_FIELD_H
#define VCG_COUNT_FIELD_H

#include "linear/count/columns.h"

typedef struct {
    lanes prime, reciprocal;
} field;

static inline field field_of(uint64_t prime) {
    return (field){lanes_all((double)prime), lanes_all(1 / (double)prime)};
}

static inline lanes field_mul(lanes a, lanes b, field f) {
    lanes high = lanes_mul(a, b), quotient = lanes_round_product(high, f.reciprocal);
#ifdef VCG_LANES_AVX2
    /* The first is the exact rounding error of `high`; the second is an integer below 2^53. */
    return lanes_add(_mm256_fmsub_pd(a, b, high), _mm256_fnmadd_pd(quotient, f.prime, high));
#else
    /* The remainder is small, so arithmetic modulo 2^64 finds it. */
    for (int i = 0; i < LANES; i++) {
        uint64_t product = (uint64_t)(int64_t)a.lane[i] * (uint64_t)(int64_t)b.lane[i];
        uint64_t taken = (uint64_t)(int64_t)quotient.lane[i] * (uint64_t)(int64_t)f.prime.lane[i];
        a.lane[i] = (double)(int64_t)(product - taken);
    }
    return a;
#endif
}

/* The one representative in (−p/2, p/2), never −0. As a/p is at least 2^-49 from a half-integer
 * and its estimate is off by less than 2^-51, it rounds the right way. */
static inline lanes field_canonical(lanes a, field f) {
    lanes quotient = lanes_round_product(a, f.reciprocal);
    return lanes_add(lanes_mul_add(quotient, lanes_sub(lanes_all(0), f.prime), a), lanes_all(0));
}

static inline lanes field_cross(lanes a, lanes b, lanes c, lanes d, field f) {
    return lanes_sub(field_mul(a, b, f), field_mul(c, d, f));
}

/* Replace each of the BLOCK factors by the product of all the others. */
static inline void field_all_but_own(lanes factors[4], field f) {
    lanes left = field_mul(factors[0], factors[1], f), right = field_mul(factors[2], factors[3], f);
    lanes lane = field_mul(left, right, f), neighbour = lanes_swap_pairs(lane);
    lanes other_pair = lanes_swap_halves(field_mul(lane, neighbour, f));
    lanes within[4] = {field_mul(factors[1], right, f), field_mul(factors[0], right, f),
                       field_mul(factors[3], left, f), field_mul(factors[2], left, f)};
    lanes other_lanes = field_mul(neighbour, other_pair, f);
    for (int k = 0; k < 4; k++) factors[k] = field_mul(within[k], other_lanes, f);
}

/* The numbers values[j] − offset. */
typedef struct {
    const double *values;
    double offset;
} shifted;

/* A factor for the running product: 1 in the lanes past the end. */
static inline lanes factor_at(shifted bottoms, int j, int size) {
    lanes bottom = lanes_sub(lanes_load(bottoms.values + j), lanes_all(bottoms.offset));
    if (j + LANES <= size) return bottom;
    lanes one = lanes_all(1);
    return lanes_add(lanes_and(lanes_sub(bottom, one), lanes_before(j, size)), one);
}

/* Write each top/bottom, canonical, times one common factor: the product of all bottoms, which
 * must be nonzero. That needs no inversion. `out` may be the tops. */
static void field_ratios(double *out, shifted tops, shifted bottoms, int size, field f) {
    lanes running[4] = {lanes_all(1), lanes_all(1), lanes_all(1), lanes_all(1)};
    int j = 0;
    for (; j < size; j += BLOCK)
        for (int k = 0, at = j; k < 4; k++, at += LANES) {
            lanes top = lanes_sub(lanes_load(tops.values + at), lanes_all(tops.offset));
            lanes_store(out + at, field_mul(top, running[k], f));
            running[k] = field_mul(running[k], factor_at(bottoms, at, size), f);
        }
    field_all_but_own(running, f);
    for (j -= BLOCK; j >= 0; j -= BLOCK)
        for (int k = 0, at = j; k < 4; k++, at += LANES) {
            lanes ratio = field_mul(lanes_load(out + at), running[k], f);
            lanes_store(out + at, field_canonical(ratio, f));
            running[k] = field_mul(running[k], factor_at(bottoms, at, size), f);
        }
}

#endif
