/* Lanes of residues modulo a prime p < 2^48, held in doubles as integers up to 2.5p in size.
 *
 * For such a and b, |ab/p| < 2^50.7, so the nearest integer q to its estimate exists in doubles.
 * The estimate takes at most three roundings, and is off by less than 3·2^-53·|ab/p|. So a product
 * leaves |ab − qp| < (0.5 + 0.094·|a/p|·|b/p|)·p. That is below 0.72p for factors up to 1.5p, as a
 * difference of two such products is. A sum of three is below 2.2p, and times a factor up to 0.72p
 * it leaves less than 0.66p. */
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
#if LANES_FUSED
    /* The first is the exact rounding error of `high`; the second is an integer below 2^53. */
    return lanes_add(lanes_mul_sub(a, b, high), lanes_sub_mul(high, quotient, f.prime));
#else
    return lanes_wrapping_cross(a, b, quotient, f.prime);
#endif
}

/* The one representative in (−p/2, p/2), never −0. As a/p is at least 2^-49 from a half-integer
 * and its estimate is off by less than 2^-50, it rounds the right way. */
static inline lanes field_canonical(lanes a, field f) {
    lanes quotient = lanes_round_product(a, f.reciprocal);
    return lanes_add(lanes_sub_mul(a, quotient, f.prime), lanes_all(0));
}

static inline lanes field_cross(lanes a, lanes b, lanes c, lanes d, field f) {
    return lanes_sub(field_mul(a, b, f), field_mul(c, d, f));
}

/* Replaces each of the BLOCK factors by the product of all the others. */
static inline void field_all_but_own(lanes factors[4], field f) {
    lanes left = field_mul(factors[0], factors[1], f), right = field_mul(factors[2], factors[3], f);
    lanes within[4] = {field_mul(factors[1], right, f), field_mul(factors[0], right, f),
                       field_mul(factors[3], left, f), field_mul(factors[2], left, f)};
    lanes nearby = field_mul(left, right, f), other_lanes = lanes_exchange(nearby, 1);
    for (int distance = 2; distance < LANES; distance *= 2) {
        nearby = field_mul(nearby, lanes_exchange(nearby, distance / 2), f);
        other_lanes = field_mul(other_lanes, lanes_exchange(nearby, distance), f);
    }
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
    return j + LANES <= size ? bottom : lanes_select(lanes_before(j, size), bottom, lanes_all(1));
}

/* Writes each top/bottom, canonical, times one common factor: the product of all bottoms, which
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
