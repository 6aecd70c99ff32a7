/* Scalar arithmetic modulo an odd prime below 2^62, by Montgomery's reduction.
 *
 * Each product carries a factor 2^-64. Callers scale whole vectors and ask only what is zero, so
 * they never convert to or from Montgomery form. */
#ifndef VCG_RESIDUE_H
#define VCG_RESIDUE_H

#include "base/compiler.h"

typedef struct {
    uint64_t prime, inverse; /* prime · inverse = 1 modulo 2^64 */
} vcg_modulus;

static inline vcg_modulus vcg_modulus_of(uint64_t prime) {
    uint64_t inverse = prime; /* right in 3 bits, and each Newton step doubles that */
    for (int step = 0; step < 5; step++) inverse *= 2 - prime * inverse;
    return (vcg_modulus){prime, inverse};
}

/* (high·2^64 + low) / 2^64, for high < prime. */
static inline uint64_t vcg_residue_reduce(uint64_t high, uint64_t low, vcg_modulus m) {
    uint64_t excess;
    vcg_multiply(low * m.inverse, m.prime, &excess);
    return high - excess + (high < excess ? m.prime : 0);
}

/* a·b / 2^64 */
static inline uint64_t vcg_residue_product(uint64_t a, uint64_t b, vcg_modulus m) {
    uint64_t high, low = vcg_multiply(a, b, &high);
    return vcg_residue_reduce(high, low, m);
}

/* (a·b − c·d) / 2^64. The sum below is under 2·prime², so its high word is under prime. */
static inline uint64_t vcg_residue_cross(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
                                         vcg_modulus m) {
    uint64_t high, low = vcg_multiply(a, b, &high);
    uint64_t other_high, other_low = vcg_multiply(m.prime - c, d, &other_high);
    low += other_low;
    return vcg_residue_reduce(high + other_high + (low < other_low), low, m);
}

/* 2^128 / value, by Fermat's theorem: the inverse, if both are read as Montgomery forms. */
static inline uint64_t vcg_residue_inverse(uint64_t value, vcg_modulus m) {
    uint64_t result = value; /* the exponent, prime − 2, is odd */
    for (uint64_t exponent = (m.prime - 2) / 2; exponent; exponent /= 2) {
        value = vcg_residue_product(value, value, m);
        if (exponent & 1) result = vcg_residue_product(result, value, m);
    }
    return result;
}

#endif
